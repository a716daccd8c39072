package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// setting is one way of starting llama-server.
type setting struct {
	name           string
	slots          int
	unified, ngram bool
	// plain turns flash attention off, which some CPUs are faster without.
	plain bool
}

func parseSweep(names []string, onGPU bool) (sweep []setting, err error) {
	if len(names) == 0 {
		names = map[bool][]string{false: {"8", "8+plain", "8+unified", "4", "8+ngram"}, true: {"32+unified", "64+unified", "32", "32+unified+ngram"}}[onGPU]
	}
	for _, name := range names {
		parts := strings.Split(name, "+")
		next := setting{name: name, unified: slices.Contains(parts, "unified"), ngram: slices.Contains(parts, "ngram"), plain: slices.Contains(parts, "plain")}
		if next.slots, err = strconv.Atoi(parts[0]); err != nil {
			return nil, fmt.Errorf("%q is not SLOTS[+unified][+ngram][+plain]", name)
		}
		sweep = append(sweep, next)
	}
	return sweep, nil
}

// server is a llama-server of our own, on loopback.
type server struct {
	setting
	*bench
	url, folder string
	process     *exec.Cmd
	client      *http.Client
	// unreadable counts replayed replies that were refused because random weights wrote broken text. Their time counts.
	unreadable atomic.Int64
}

// startServer gives each slot room for cells tokens.
func (b *bench) startServer(ctx context.Context, chosen setting, cells int) (*server, error) {
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(free.Addr().String())
	s := &server{setting: chosen, bench: b, url: "http://" + free.Addr().String(), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: chosen.slots}}}
	free.Close()
	if s.folder, err = os.MkdirTemp("", "compare"); err != nil {
		return nil, err
	}
	args := []string{
		"-m", b.modelPath, "--host", host, "--port", port, "-ngl", "all", "-fa", map[bool]string{false: "on", true: "off"}[s.plain], "-t", strconv.Itoa(runtime.GOMAXPROCS(0)),
		"-np", strconv.Itoa(s.slots), "-c", strconv.Itoa(s.slots * cells), "-ub", map[bool]string{false: "512", true: "1024"}[b.onGPU()],
		"--cache-ram", "0", "--slot-save-path", s.folder, "--no-ui", "--log-disable", map[bool]string{false: "-no-kvu", true: "-kvu"}[s.unified],
	}
	if s.ngram {
		args = append(args, "--spec-type", "ngram-simple", "--spec-ngram-simple-size-n", "2", "--spec-ngram-simple-size-m", "4")
	}
	s.process = exec.CommandContext(ctx, filepath.Join(b.tools, "llama-server"), args...)
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(3 * time.Minute); ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if _, err = s.post(ctx, "/tokenize", map[string]any{"content": "ready"}); err == nil {
			return s, nil
		}
	}
	s.stop()
	return nil, fmt.Errorf("llama-server did not start with %v: %w", args, errors.Join(err, ctx.Err()))
}

func (s *server) stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait() // It reports the kill.
	os.RemoveAll(s.folder)
}

var errUnreadable = errors.New("llama-server could not parse its own output")

func (s *server) post(ctx context.Context, path string, body map[string]any) (gjson.Result, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return gjson.Result{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+path, bytes.NewReader(encoded))
	if err != nil {
		return gjson.Result{}, err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		if err = fmt.Errorf("llama-server: %s", reply); bytes.Contains(reply, []byte("format")) || bytes.Contains(reply, []byte("parse")) {
			err = errors.Join(errUnreadable, err)
		}
	}
	return gjson.ParseBytes(reply), err
}

// warm puts a prefix in every slot, since slots share nothing. It is computed once and copied, which is not timed.
func (s *server) warm(ctx context.Context, prefix []int32) error {
	file := map[string]any{"filename": "prefix"}
	var err error
	for slot := 0; slot < s.slots && err == nil; slot++ {
		_, err = s.post(ctx, fmt.Sprintf("/slots/%d?action=erase", slot), nil)
	}
	if err == nil {
		_, err = s.complete(ctx, 0, prefix, "x", map[string]any{"n_predict": 1})
	}
	if err == nil {
		_, err = s.post(ctx, "/slots/0?action=save", file)
	}
	for slot := 1; slot < s.slots && err == nil; slot++ {
		_, err = s.post(ctx, fmt.Sprintf("/slots/%d?action=restore", slot), file)
	}
	return err
}

// complete asks on a pinned slot. In a replay it has the server write as many tokens as the right answer has, with no
// grammar, and returns that answer.
func (s *server) complete(ctx context.Context, slot int, prompt []int32, right string, options map[string]any) (string, error) {
	body := map[string]any{"prompt": prompt, "id_slot": slot, "cache_prompt": true, "temperature": 0, "n_predict": 512, "response_fields": []string{"content"}}
	if !s.replay {
		maps.Copy(body, options)
		reply, err := s.post(ctx, "/completion", body)
		return reply.Get("content").Str, err
	}
	tokens, err := s.chat().Vocabulary.Encode(right)
	if err != nil {
		return "", err
	}
	body["n_predict"], body["ignore_eos"] = max(1, len(tokens)), true
	if _, err = s.post(ctx, "/completion", body); errors.Is(err, errUnreadable) {
		s.unreadable.Add(1)
		return right, nil
	}
	return right, err
}

// onSlots runs each piece of work on the next free slot.
func (s *server) onSlots(pieces func(yield func(func(slot int) error) bool)) error {
	queue, errs := make(chan func(int) error), make([]error, s.slots)
	var workers sync.WaitGroup
	for slot := range s.slots {
		workers.Go(func() {
			for piece := range queue {
				errs[slot] = errors.Join(errs[slot], piece(slot))
			}
		})
	}
	for piece := range pieces {
		queue <- piece
	}
	close(queue)
	workers.Wait()
	return errors.Join(errs...)
}
