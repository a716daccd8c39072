package server_test

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"chatie-local/internal/access"
)

func TestOtherSitesAreRefused(t *testing.T) {
	s := newSite(t).start()
	for _, host := range []string{secret + ".example", "localhost.example:8420", "192.0.2.7"} {
		s.expect(http.StatusForbidden, with(s.people(sentence), "Host", host))
		s.expect(http.StatusForbidden, with(s.get("/v1/schemas"), "Host", host))
	}
	for _, origin := range []string{"https://" + secret + ".example", "null", "http://127.0.0.1:1"} {
		s.expect(http.StatusForbidden, with(s.file("a.txt", sentence), "Origin", origin))
	}
	s.expect(http.StatusForbidden, with(s.people(sentence), "Sec-Fetch-Site", "same-site"))
	s.expect(http.StatusOK, with(s.people(sentence), "Origin", s.url))
	s.expect(http.StatusOK, with(s.people(sentence), "Host", "localhost:8420"))
}

func TestCredentialsBringTLSAndAToken(t *testing.T) {
	s, folder := newSite(t), t.TempDir()
	must(access.Make(folder, []string{"127.0.0.1"}))
	client := must(access.ForClient(":0", folder))
	s.config.Credentials, s.clientTLS = must(access.ForServer(":0", folder)), client.TLS
	s.start()
	for authorization, status := range map[string]int{
		"": 401, "Bearer " + secret: 401, "Basic " + client.Token: 401, "Bearer " + client.Token[1:]: 401, "bearer " + client.Token: 200,
	} {
		for _, request := range []*http.Request{s.people(sentence), s.get("/v1/schemas"), s.get("/metrics")} {
			s.expect(status, with(with(request, "Host", "gpu1.example"), "Authorization", authorization))
		}
	}
	s.expect(http.StatusOK, s.get("/health"))
	s.expect(http.StatusOK, s.get("/"))
	plain := with(s.people(sentence), "Authorization", "Bearer "+client.Token)
	plain.URL.Scheme = "http"
	if got, err := s.try(plain); err == nil && got.status == http.StatusOK {
		t.Error("the server answered without TLS")
	}
	// net/http would log the protocol's name.
	if _, err := tls.Dial("tcp", plain.URL.Host, &tls.Config{RootCAs: client.TLS.RootCAs, NextProtos: []string{secret}}); err == nil {
		t.Error("an unknown protocol was agreed")
	}
}

func TestAFullQueueRefusesUntilAClientLeaves(t *testing.T) {
	s := newSite(t)
	s.config.Queue = 2
	s.start()
	var stalled []net.Conn
	for range s.config.Queue {
		connection := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))
		defer connection.Close()
		must(io.WriteString(connection, "POST /v1/extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{"))
		stalled = append(stalled, connection)
	}
	s.await("chatie_extractions_in_flight 2")
	s.expect(http.StatusTooManyRequests, s.people(sentence))
	stalled[0].Close()
	s.await("chatie_extractions_in_flight 1")
	s.expect(http.StatusOK, s.people(sentence))
}

func TestDrainingFinishesWhatWasBegun(t *testing.T) {
	s := newSite(t)
	release := s.hold()
	s.start()
	var begun sync.WaitGroup
	begun.Go(func() {
		if got := s.expect(http.StatusOK, s.people(sentence)); got.found() != "text ok, Ada Renwick" {
			t.Errorf("got %s", got.body)
		}
	})
	s.await("chatie_extractions_in_flight 1")
	s.drain()
	for _, err := s.try(s.get("/health")); err == nil; _, err = s.try(s.get("/health")) {
		time.Sleep(time.Millisecond)
	}
	release()
	if begun.Wait(); s.served() != nil {
		t.Error(s.served())
	}
}
