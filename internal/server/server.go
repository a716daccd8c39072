// Package server offers one loaded model over HTTP. docs/serving.md is its manual, and openapi.yaml its contract.
//
// Nothing that a client sent reaches the log, a metric or an error: those are made of fixed text and numbers.
package server

import (
	"context"
	_ "embed"
	"encoding/json"
	"log"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	chatie "chatie-local"
	"chatie-local/internal/access"
	"chatie-local/internal/review"
)

const (
	headerTimeout = 10 * time.Second
	// transferTimeout bounds the sending of a request, and that of its reply. The work between them has no limit.
	transferTimeout = 2 * time.Minute
	maxHeaderBytes  = 32 << 10
)

//go:embed openapi.yaml
var openAPI []byte

// Config says what a server offers, and to whom.
type Config struct {
	Extractor *chatie.Extractor
	Catalogue *Catalogue
	// Credentials are nil for a server that only this machine may use.
	Credentials  *access.Credentials
	MaxBodyBytes int64
	// Queue is how many extractions may be under way, from their first byte to their reply's last.
	Queue int
	Log   *slog.Logger
}

// Server answers requests.
type Server struct {
	config  Config
	routes  *http.ServeMux
	metrics *metrics
	// admitted holds a value for each extraction that is under way, and reading one for each upload being parsed.
	admitted, reading chan struct{}
}

// New makes a server, once it has fitted the catalogue's examples.
func New(ctx context.Context, config Config) (*Server, error) {
	if err := config.Catalogue.prepare(ctx, config.Extractor); err != nil {
		return nil, err
	}
	s := &Server{config: config, routes: http.NewServeMux(), admitted: make(chan struct{}, config.Queue), reading: make(chan struct{}, maxReading)}
	s.metrics = newMetrics(func() int { return len(s.admitted) })
	handlers, err := s.handlers()
	if err != nil {
		return nil, err
	}
	for pattern, handler := range handlers {
		s.routes.Handle(pattern, handler)
	}
	return s, nil
}

// handlers has every route, by its pattern.
func (s *Server) handlers() (map[string]http.Handler, error) {
	page, policy, err := review.Form()
	if err != nil {
		return nil, err
	}
	var description any
	if err := yaml.Unmarshal(openAPI, &description); err != nil {
		return nil, err
	}
	return map[string]http.Handler{
		"GET /{$}": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			w.Header().Set("Content-Type", htmlType+"; charset=utf-8")
			_, _ = w.Write(page) // A client that has left needs no reply.
		}),
		"GET /health":       constant(map[string]string{"status": "ok"}),
		"GET /openapi.json": constant(description),
		"GET /metrics":      s.needsToken(s.metrics.handler()),
		"GET /v1/schemas":   s.needsToken(constant(s.config.Catalogue.listing(s.config.Extractor.Model().Name))),
		"POST /v1/extract":  s.needsToken(http.HandlerFunc(s.extract)),
	}, nil
}

// Serve answers on a listener until ctx ends, and then finishes the requests that it has begun.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler: s, MaxHeaderBytes: maxHeaderBytes, ErrorLog: log.New(connectionLog{s.config.Log}, "", 0),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: transferTimeout, WriteTimeout: transferTimeout,
	}
	stopped := make(chan error, 1)
	go func() {
		if s.config.Credentials == nil {
			stopped <- web.Serve(listener)
			return
		}
		web.TLSConfig = s.config.Credentials.TLS
		stopped <- web.ServeTLS(listener, "", "")
	}()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
		s.config.Log.Info("draining; a second signal stops at once", "requests", len(s.admitted))
		return web.Shutdown(context.WithoutCancel(ctx))
	}
}

// connectionLog keeps what failed of net/http's messages. What follows may quote the client.
type connectionLog struct{ log *slog.Logger }

func (l connectionLog) Write(message []byte) (int, error) {
	_, rest, _ := strings.Cut(string(message), ": ")
	what, _, _ := strings.Cut(rest, ": ")
	l.log.Warn("a connection failed", "what", strings.TrimSpace(what))
	return len(message), nil
}

func constant(value any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, value) }
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A client that has left needs no reply.
}
