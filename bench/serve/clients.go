package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"chatie-local/record"
)

// warmingClients is enough to give each of a GPU's lanes its prefix.
const warmingClients = 4

func (b *bench) timeServer(ctx context.Context) (served timing, err error) {
	command := b.command(ctx, "serve", "--listen", "127.0.0.1:0", "--queue", fmt.Sprint(2*max(b.clients, warmingClients)))
	said, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return served, err
	}
	defer func() { err = errors.Join(err, command.Process.Signal(syscall.SIGTERM), command.Wait()) }()
	site := site{task: b.task, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: b.clients}}}
	if site.url, err = awaitAddress(said); err != nil {
		return served, err
	}
	listed, err := site.call(ctx, http.MethodGet, "/v1/schemas", nil)
	if err != nil {
		return served, err
	}
	site.schema = gjson.GetBytes(listed, "schemas.0.name").Str
	if _, err := site.extractAll(ctx, slices.Repeat(b.texts[:1], warmingClients), warmingClients); err != nil {
		return served, err
	}
	began := time.Now()
	served.results, err = site.extractAll(ctx, b.texts, b.clients)
	served.seconds = time.Since(began).Seconds()
	return served, err
}

// awaitAddress passes on what the server says until it serves, and then drops its log.
func awaitAddress(said io.Reader) (string, error) {
	for lines := bufio.NewScanner(said); lines.Scan(); {
		fmt.Fprintln(os.Stderr, lines.Text())
		if url, ok := strings.CutPrefix(lines.Text(), "Serving on "); ok {
			go func() { _, _ = io.Copy(io.Discard, said) }()
			return url, nil
		}
	}
	return "", errors.New("the server did not start")
}

type site struct {
	client            *http.Client
	url, task, schema string
}

// extractAll has each client send its next text as soon as it has a reply.
func (s site) extractAll(ctx context.Context, texts []string, clients int) ([]record.Record, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	results := make([]record.Record, len(texts))
	var taken atomic.Int64
	var all sync.WaitGroup
	for range clients {
		all.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(texts) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				body, _ := json.Marshal(map[string]string{"id": fmt.Sprint(i), "text": texts[i], "task": s.task, "schema": s.schema}) // Strings cannot fail.
				reply, err := s.call(ctx, http.MethodPost, "/v1/extract", body)
				if err == nil {
					err = json.Unmarshal(reply, &results[i])
				}
				if err != nil {
					cancel(err)
				}
			}
		})
	}
	all.Wait()
	return results, context.Cause(ctx)
}

func (s site) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, reply)
	}
	return reply, err
}
