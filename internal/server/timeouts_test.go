package server_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/server"
)

// pipes is a listener in memory, on whose connections a synctest bubble's clock runs.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if connection, open := <-p; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p); return nil }

func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

func TestSlowClientsTimeOutButSlowWorkDoesNot(t *testing.T) {
	const body = `{"text": "` + sentence + `", "types": ["person"]}`
	head := fmt.Sprintf("POST /v1/extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n", len(body))
	synctest.Test(t, func(t *testing.T) {
		s, listener := newSite(t), make(pipes)
		s.config.Extractor, s.blank = oracle.New(chat, s.limits, s.script)
		defer s.config.Extractor.Close()
		s.blank.OnDecode = func(context.Context, []engine.Entry) error {
			time.Sleep(time.Minute)
			return nil
		}
		web := must(server.New(t.Context(), s.config))
		go func() { must(0, web.Serve(t.Context(), listener)) }()
		for sent, want := range map[string]int{head[:40]: 0, head + body[:5]: http.StatusRequestTimeout, head + body: http.StatusOK} {
			ours, theirs := net.Pipe()
			listener <- theirs
			must(io.WriteString(ours, sent))
			got := 0
			if response, err := http.ReadResponse(bufio.NewReader(ours), nil); err == nil && response.Body.Close() == nil {
				got = response.StatusCode
			}
			if ours.Close(); got != want {
				t.Errorf("%q gave %d, want %d", sent, got, want)
			}
		}
	})
}
