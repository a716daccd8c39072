package server_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/internal/server"
	"chatie-local/record"
	"chatie-local/tasks"
)

func TestMain(m *testing.M) {
	for _, kind := range []string{"application/x-ndjson", "text/html"} {
		openapi3filter.RegisterBodyDecoder(kind, openapi3filter.PlainBodyDecoder)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// secret marks what a client chose. It must come back in no error, log or metric.
const secret = "Zq7secret"

var chat = scripted.NewChat("Types:", "person", " the", " and", " of")

type lockedBuffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

// site is a running server. Before start, a test may change its parts.
type site struct {
	*testing.T
	config server.Config
	script scripted.Script
	limits engine.Limits
	tuning *tasks.Tuning
	// onDecode sees each step of the model.
	onDecode  func(context.Context, []engine.Entry) error
	clientTLS *tls.Config

	blank  *scripted.Blank
	url    string
	client *http.Client
	log    lockedBuffer
	drain  context.CancelFunc
	served func() error
}

var builtin = sync.OnceValue(func() *server.Catalogue { return must(server.NewCatalogue(chatie.Request{}, nil)) })

func newSite(t *testing.T) *site {
	s := &site{T: t, script: scripted.FullNames, limits: scripted.Limits}
	s.config = server.Config{Catalogue: builtin(), MaxBodyBytes: 1 << 20, Queue: 128, Log: slog.New(slog.NewTextHandler(&s.log, nil))}
	return s
}

// start checks, when the test ends, that no cell leaked and that the log holds nothing of a client's.
func (s *site) start() *site {
	extractor, blank := oracle.New(chat, s.limits, s.script)
	model := extractor.Model()
	model.Tuning, blank.OnDecode = s.tuning, s.onDecode
	s.config.Extractor, s.blank = chatie.New(model), blank
	web, listener := must(server.New(s.Context(), s.config)), must(net.Listen("tcp", "127.0.0.1:0"))
	if s.url = "http://" + listener.Addr().String(); s.clientTLS != nil {
		s.url = "https://" + listener.Addr().String()
	}
	s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: s.clientTLS, MaxIdleConnsPerHost: 64, ForceAttemptHTTP2: true}}
	ctx, drain := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- web.Serve(ctx, listener) }()
	s.drain, s.served = drain, sync.OnceValue(func() error { return <-served })
	s.Cleanup(func() {
		s.client.CloseIdleConnections()
		drain()
		for _, err := range []error{s.served(), s.config.Extractor.Close()} {
			if err != nil {
				s.Error(err)
			}
		}
		if strings.Contains(strings.ToLower(s.log.String()), strings.ToLower(secret)) {
			s.Error("the log quotes a client:", s.log.String())
		}
	})
	return s
}

type fields = map[string]any

func (s *site) get(path string) *http.Request {
	return must(http.NewRequestWithContext(s.Context(), http.MethodGet, s.url+path, nil))
}

func (s *site) post(kind string, body []byte) *http.Request {
	request := must(http.NewRequestWithContext(s.Context(), http.MethodPost, s.url+"/v1/extract", bytes.NewReader(body)))
	return with(request, "Content-Type", kind)
}

func (s *site) text(body fields) *http.Request {
	return s.post("application/json", must(json.Marshal(body)))
}

func (s *site) people(text string) *http.Request {
	return s.text(fields{"text": text, "types": []string{"person"}})
}

// file makes an upload. Fields are pairs of name and value.
func (s *site) file(name, content string, fields ...string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for pair := range slices.Chunk(fields, 2) {
		must(io.WriteString(must(form.CreateFormField(pair[0])), pair[1]))
	}
	must(io.WriteString(must(form.CreateFormFile("file", name)), content))
	must(0, form.Close())
	return s.post(form.FormDataContentType(), body.Bytes())
}

func with(request *http.Request, header, value string) *http.Request {
	if request.Header.Set(header, value); header == "Host" {
		request.Host = value
	}
	return request
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (r reply) records() (records []*record.Record) {
	for result, err := range record.Read("reply", strings.NewReader(r.body)) {
		records = append(records, must(result, err))
	}
	return records
}

// found lists each record's id, status and entities.
func (r reply) found() string {
	var lines []string
	for _, result := range r.records() {
		parts := []string{fmt.Sprint(result.ID, " ", result.Status)}
		for _, e := range result.Entities {
			parts = append(parts, e.Text)
		}
		lines = append(lines, strings.Join(parts, ", "))
	}
	return strings.Join(lines, "; ")
}

func (s *site) try(request *http.Request) (reply, error) {
	response, err := s.client.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(body)}, err
}

var description = sync.OnceValue(func() *openapi3.T { return must(openapi3.NewLoader().LoadFromData(must(os.ReadFile("openapi.yaml")))) })

var router = sync.OnceValue(func() routers.Router { return must(legacy.NewRouter(description())) })

// expect sends a request and holds the reply to the OpenAPI description, and the request too if it succeeded.
func (s *site) expect(status int, request *http.Request) reply {
	s.Helper()
	got, err := s.try(request)
	if err != nil || got.status != status {
		s.Errorf("got %d %.300s, %v; want %d", got.status, got.body, err, status)
		return got
	}
	route, _, err := router().FindRoute(request)
	options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	sent := &openapi3filter.RequestValidationInput{Request: request, Route: route, Options: options}
	if err == nil {
		received := &openapi3filter.ResponseValidationInput{RequestValidationInput: sent, Status: status, Header: got.header, Options: options}
		err = openapi3filter.ValidateResponse(s.Context(), received.SetBodyBytes([]byte(got.body)))
	}
	if err == nil && status == http.StatusOK && request.GetBody != nil {
		request.Body = must(request.GetBody())
		err = openapi3filter.ValidateRequest(s.Context(), sent)
	}
	for line := range strings.Lines(got.body) {
		if err == nil && got.header.Get("Content-Type") == "application/x-ndjson" {
			var value any
			must(0, json.Unmarshal([]byte(line), &value))
			err = description().Components.Schemas["Record"].Value.VisitJSON(value)
		}
	}
	if err != nil {
		s.Errorf("against the description: %v", err)
	}
	if status != http.StatusOK && strings.Contains(strings.ToLower(got.body), strings.ToLower(secret)) {
		s.Errorf("an error quotes the client: %s", got.body)
	}
	return got
}

// await polls the metrics until they have a line.
func (s *site) await(line string) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(must(s.try(s.get("/metrics"))).body, line+"\n"); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("the metrics never had", line)
		}
	}
}

// hold stops the model until release is called.
func (s *site) hold() (release func()) {
	released := make(chan struct{})
	s.onDecode = func(context.Context, []engine.Entry) error {
		<-released
		return nil
	}
	release = sync.OnceFunc(func() { close(released) })
	context.AfterFunc(s.Context(), release)
	return release
}

// nameOf is a full name that no other number has.
func nameOf(number int) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return r - '0' + 'a'
		}
		return r
	}, fmt.Sprintf("Ada R%d", number))
}
