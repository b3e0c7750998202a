package handlers

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	latency  *prometheus.HistogramVec
	inFlight *prometheus.GaugeVec
}

func newMetrics(version string) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	factory.NewGauge(prometheus.GaugeOpts{
		Name: "bayesd_build_info", Help: "Always 1, labelled with the version that is running.",
		ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	return &metrics{
		registry: registry,
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "bayesd_http_requests_total", Help: "Requests answered, by route and status.",
		}, []string{"route", "status"}),
		latency: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "bayesd_http_request_duration_seconds", Help: "Time to answer a request, by route and status.",
			Buckets: []float64{25e-6, 1e-4, 25e-5, 0.001, 0.0025, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 30, 60},
		}, []string{"route", "status"}),
		inFlight: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "bayesd_http_requests_in_flight", Help: "Requests being answered, by route.",
		}, []string{"route"}),
	}
}

func (m *metrics) record(route string, status int, elapsed time.Duration) {
	code := strconv.Itoa(status)
	m.requests.WithLabelValues(route, code).Inc()
	m.latency.WithLabelValues(route, code).Observe(elapsed.Seconds())
}

func (m *metrics) serve() handler {
	exposition := promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
	return func(w http.ResponseWriter, r *http.Request) error {
		exposition.ServeHTTP(w, r)
		return nil
	}
}
