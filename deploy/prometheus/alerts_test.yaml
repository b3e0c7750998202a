rule_files: [alerts.yaml]
tests:
  - name: down only when the last replica goes
    interval: 1m
    input_series:
      - {series: 'up{job="bayesd",instance="a"}', values: 0x20}
      - {series: 'up{job="bayesd",instance="b"}', values: 1x9 0x10}
    alert_rule_test:
      - {alertname: BayesdDown, eval_time: 11m}
      - alertname: BayesdDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica can be scraped. Check the pods, the network policy and the scraper's token.

  - name: the first 500 and a later one fire, and a 503 does not
    interval: 1m
    input_series:
      - {series: 'bayesd_http_requests_total{job="bayesd",route="/v1/models/fit",status="500"}', values: _x5 1x24 2x10}
      - {series: 'bayesd_http_requests_total{job="bayesd",route="/v1/models/fit",status="503"}', values: 0+5x40}
    alert_rule_test:
      - {alertname: BayesdInternalErrors, eval_time: 4m}
      - alertname: BayesdInternalErrors
        eval_time: 6m
        exp_alerts: &internal
          - exp_labels: {severity: warning, job: bayesd, route: /v1/models/fit}
            exp_annotations: {summary: /v1/models/fit answered 500. The error log has the cause.}
      - {alertname: BayesdInternalErrors, eval_time: 25m}
      - {alertname: BayesdInternalErrors, eval_time: 32m, exp_alerts: *internal}

  - name: overload counts neither callers' mistakes nor probes
    interval: 1m
    input_series:
      - {series: 'bayesd_http_requests_total{job="bayesd",route="/v1/models/fit"}', values: 0+100x40}
      - {series: 'bayesd_http_requests_total{job="bayesd",route="/readyz"}', values: 0+1000x40}
      - {series: 'bayesd_refusals_total{job="bayesd",reason="invalid"}', values: 0+50x40}
      - {series: 'bayesd_refusals_total{job="bayesd",reason="queue_full"}', values: 0x20 10+10x19}
    alert_rule_test:
      - {alertname: BayesdOverloaded, eval_time: 28m}
      - alertname: BayesdOverloaded
        eval_time: 38m
        exp_alerts:
          - exp_labels: {severity: critical, job: bayesd}
            exp_annotations: {summary: 10% of requests are refused for lack of capacity. Add replicas.}

  - name: memory that stays reserved fires, and a spike does not
    interval: 1m
    input_series:
      - {series: 'bayesd_memory_budget_bytes{instance="a"}', values: 1000x30}
      - {series: 'bayesd_memory_reserved_bytes{instance="a"}', values: 900x30}
      - {series: 'bayesd_memory_budget_bytes{instance="b"}', values: 1000x30}
      - {series: 'bayesd_memory_reserved_bytes{instance="b"}', values: 0x25 1000x4}
    alert_rule_test:
      - alertname: BayesdMemoryBudgetFull
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a keeps most of its memory budget reserved. Raise the memory limit.}

  - name: slow exact answers fire, and slow fits do not
    interval: 1m
    input_series:
      - series: bayesd_http_request_duration_seconds_bucket{instance="a",route="/v1/posterior/poisson",status="200",le="0.05"}
        values: 0+95x30
      - series: bayesd_http_request_duration_seconds_count{instance="a",route="/v1/posterior/poisson",status="200"}
        values: 0+100x30
      - series: bayesd_http_request_duration_seconds_bucket{instance="b",route="/v1/models/fit",status="200",le="0.05"}
        values: 0x30
      - series: bayesd_http_request_duration_seconds_count{instance="b",route="/v1/models/fit",status="200"}
        values: 0+100x30
    alert_rule_test:
      - alertname: BayesdExactRoutesSlow
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: Over 1% of exact answers from a take over 50 ms. Look for CPU throttling or large bodies.

  - name: failed fits must be both many and a large share
    interval: 1m
    input_series:
      - {series: 'bayesd_fits_total{job="bayesd",converged="false"}', values: 0+1x90}
      - {series: 'bayesd_fits_total{job="bayesd",converged="true"}', values: 0+1x90}
      - {series: 'bayesd_fits_total{job="busy",converged="false"}', values: 0+1x90}
      - {series: 'bayesd_fits_total{job="busy",converged="true"}', values: 0+50x90}
      - {series: 'bayesd_fits_total{job="quiet",converged="false"}', values: 0x50 5x39}
    alert_rule_test:
      - alertname: BayesdFitsNotConverging
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: info, job: bayesd}
            exp_annotations:
              summary: Over a quarter of fits do not converge. Look for a change in a caller's model or data.
