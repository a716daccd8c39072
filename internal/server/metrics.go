package server

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"chatie-local/record"
)

type metrics struct {
	registry            *prometheus.Registry
	requests, documents *prometheus.CounterVec
	textBytes           prometheus.Counter
	seconds             prometheus.Histogram
}

func newMetrics(underWay func() int) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "chatie_extractions_in_flight", Help: "Extractions that hold a place in the queue."},
		func() float64 { return float64(underWay()) })
	return &metrics{
		registry:  registry,
		requests:  add.NewCounterVec(prometheus.CounterOpts{Name: "chatie_requests_total", Help: "Requests; code 499 is a client that left."}, []string{"route", "code"}),
		documents: add.NewCounterVec(prometheus.CounterOpts{Name: "chatie_documents_total", Help: "Records made."}, []string{"task", "status"}),
		textBytes: add.NewCounter(prometheus.CounterOpts{Name: "chatie_text_bytes_total", Help: "Text in the records made."}),
		seconds: add.NewHistogram(prometheus.HistogramOpts{
			Name: "chatie_extraction_seconds", Help: "Time of each extraction that was answered.", Buckets: prometheus.ExponentialBuckets(0.05, 2, 16),
		}),
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) countRecord(result *record.Record) {
	m.documents.WithLabelValues(string(result.Settings.Task), string(result.Status)).Inc()
	m.textBytes.Add(float64(len(result.Text)))
}

// watchedReply remembers a reply's status.
type watchedReply struct {
	http.ResponseWriter
	status int
	began  time.Time
}

func watch(w http.ResponseWriter) *watchedReply { return &watchedReply{w, http.StatusOK, time.Now()} }

func (w *watchedReply) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap serves http.ResponseController.
func (w *watchedReply) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// observe names a request by the pattern that it matched, never by its own path or method.
func (s *Server) observe(r *http.Request, reply *watchedReply) {
	route, took := cmp.Or(r.Pattern, "other"), time.Since(reply.began)
	if reply.status/100 == 3 { // A redirect's pattern may be the client's own path, tidied.
		route = "other"
	}
	s.metrics.requests.WithLabelValues(route, strconv.Itoa(reply.status)).Inc()
	extracted := r.Method == http.MethodPost && reply.status == http.StatusOK
	if extracted {
		s.metrics.seconds.Observe(took.Seconds())
	}
	if extracted || reply.status >= http.StatusBadRequest {
		s.config.Log.Info("request", "from", r.RemoteAddr, "route", route, "status", reply.status, "took", took.Round(time.Millisecond))
	}
}
