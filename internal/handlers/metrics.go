package handlers

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"bayesd/internal/bayes/infer"
	"bayesd/internal/budget"
)

type metrics struct {
	registry       *prometheus.Registry
	requests       *prometheus.CounterVec
	latency        *prometheus.HistogramVec
	inFlight       *prometheus.GaugeVec
	fits, refusals *prometheus.CounterVec
	divergences    prometheus.Counter
	queueWait      prometheus.Histogram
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
		fits: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "bayesd_fits_total", Help: "Models fitted, by method and verdict.",
		}, []string{"method", "converged"}),
		refusals: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "bayesd_refusals_total", Help: "Requests refused, by reason.",
		}, []string{"reason"}),
		divergences: factory.NewCounter(prometheus.CounterOpts{
			Name: "bayesd_divergences_total", Help: "Divergent iterations in the fits returned.",
		}),
		queueWait: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "bayesd_queue_wait_seconds", Help: "Time spent in a queue, by the requests that had to wait.",
			Buckets: []float64{0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10},
		}),
	}
}

// watch adds the gauges of a budget.
func (m *metrics) watch(b *budget.Budget) {
	gauge := func(name, help string, read func() int64) {
		promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("bayesd_queue_depth", "Requests waiting for cores or memory.", b.Waiting)
	gauge("bayesd_memory_reserved_bytes", "Memory that requests hold, by their estimates.", b.Reserved)
	gauge("bayesd_memory_budget_bytes", "Memory that requests may hold together.", func() int64 { return b.Memory })
}

// recordFits counts the fits in a reply, if it has any.
func (m *metrics) recordFits(reply document) {
	record := func(method infer.Method, d infer.Diagnostics) {
		m.fits.WithLabelValues(string(method), strconv.FormatBool(d.Converged)).Inc()
		m.divergences.Add(float64(d.Divergences))
	}
	switch reply := reply.(type) {
	case *fitReply:
		record(reply.Method, reply.Diagnostics)
	case *modelsReply:
		for _, model := range reply.Models {
			record(model.Method, model.Diagnostics)
		}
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
