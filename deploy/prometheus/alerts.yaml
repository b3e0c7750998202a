# The rules expect the scrape job to be named bayesd.
groups:
  - name: bayesd
    rules:
      - alert: BayesdDown
        expr: absent(up{job="bayesd"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica can be scraped. Check the pods, the network policy and the scraper's token.

      # No input should cause a 500, so one is enough. A series is born at its first
      # failure, which increase() cannot see; the second half catches that.
      - alert: BayesdInternalErrors
        expr: |
          sum by (job, route) (
            increase(bayesd_http_requests_total{status="500"}[10m]) > 0
            or (bayesd_http_requests_total{status="500"} > 0
              unless last_over_time(bayesd_http_requests_total{status="500"}[1h] offset 10m))
          )
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.route }} answered 500. The error log has the cause."

      - alert: BayesdOverloaded
        expr: |
          sum by (job) (rate(bayesd_refusals_total{reason=~"queue_full|queue_timeout|memory_busy"}[5m]))
            / sum by (job) (rate(bayesd_http_requests_total{route!~"/healthz|/readyz|/metrics|page"}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests are refused for lack of capacity. Add replicas."

      - alert: BayesdMemoryBudgetFull
        expr: avg_over_time(bayesd_memory_reserved_bytes[10m]) / bayesd_memory_budget_bytes > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps most of its memory budget reserved. Raise the memory limit."

      # These routes take microseconds, unless the process is starved or the body is large.
      - alert: BayesdExactRoutesSlow
        expr: |
          sum by (job, instance) (rate(bayesd_http_request_duration_seconds_bucket{route=~"/v1/posterior/.+",status="200",le="0.05"}[5m]))
            / sum by (job, instance) (rate(bayesd_http_request_duration_seconds_count{route=~"/v1/posterior/.+",status="200"}[5m])) < 0.99
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of exact answers from {{ $labels.instance }} take over 50 ms. Look for CPU throttling or large bodies."

      # The floor keeps one person's struggle with one model from raising it.
      - alert: BayesdFitsNotConverging
        expr: |
          sum by (job) (increase(bayesd_fits_total{converged="false"}[1h])) > 20
          and sum by (job) (rate(bayesd_fits_total{converged="false"}[1h]))
            / sum by (job) (rate(bayesd_fits_total[1h])) > 0.25
        for: 15m
        labels: {severity: info}
        annotations:
          summary: Over a quarter of fits do not converge. Look for a change in a caller's model or data.
