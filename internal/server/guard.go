package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"chatie-local/internal/access"
)

// statusLeft is nginx's status for a client that left before its reply. Only the log and the metrics see it.
const statusLeft = 499

// refusal is an error that the client is told.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refusef(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

func badRequestf(format string, args ...any) error {
	return refusef(http.StatusBadRequest, format, args...)
}

func (s *Server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	told, ok := errors.AsType[*refusal](err)
	switch {
	case ok:
	case r.Context().Err() != nil:
		told = &refusal{statusLeft, "the client closed the connection before its reply"}
	default:
		s.config.Log.Error("the model failed", "error", err)
		told = &refusal{http.StatusInternalServerError, "the model failed; the server's log says why"}
	}
	writeJSON(w, told.status, map[string]string{"error": told.message})
}

// ServeHTTP guards, answers and counts a request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	watched := watch(w)
	if err := s.checkSender(r); err != nil {
		s.refuse(watched, r, err)
	} else {
		s.routes.ServeHTTP(watched, r)
	}
	s.observe(r, watched)
}

// checkSender keeps other sites' pages from using the browser of someone who can reach the server.
func (s *Server) checkSender(r *http.Request) error {
	// A page whose own name has been made to resolve to this machine still sends that name. It cannot know a token.
	if s.config.Credentials == nil && !access.IsLoopback(r.Host) {
		return refusef(http.StatusForbidden, "reach this server as localhost or 127.0.0.1; for any other name, start it with --credentials")
	}
	if new(http.CrossOriginProtection).Check(r) != nil {
		return refusef(http.StatusForbidden, "pages of other origins may not use this server; open its own page")
	}
	return nil
}

func (s *Server) needsToken(next http.Handler) http.Handler {
	if s.config.Credentials == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || !s.config.Credentials.Accepts(strings.TrimSpace(token)) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			s.refuse(w, r, refusef(http.StatusUnauthorized, "the token is missing or wrong; send it as 'Authorization: Bearer TOKEN'"))
			return
		}
		next.ServeHTTP(w, r)
	})
}
