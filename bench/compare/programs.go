package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"chatie-local/record"
)

//go:embed langextract_peer.py
var langExtractPeer string

type rawJSON = json.RawMessage

func jsonOf(value any) string {
	encoded, _ := json.Marshal(value) // Only strings and records are given.
	return string(encoded)
}

func output(command *exec.Cmd) (gjson.Result, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%s: %w\n%s", command.Path, err, stderr.Bytes())
	}
	return gjson.ParseBytes(out), nil
}

// ceiling is llama-bench's prefill rate for full batches, with one prefix in the cache.
func (b *bench) ceiling(ctx context.Context, w *work) (float64, error) {
	step := strconv.Itoa(b.model.Limits.StepTokens)
	result, err := output(exec.CommandContext(ctx, filepath.Join(b.tools, "llama-bench"), "-m", b.modelPath, "-o", "json", "-fa", "1", "-n", "0", "-r", "3",
		"-t", strconv.Itoa(runtime.GOMAXPROCS(0)), "-p", step, "-ub", strconv.Itoa(max(512, b.model.Limits.StepTokens)), "-d", strconv.Itoa(w.prefixTokens)))
	return result.Get("0.avg_ts").Num, err
}

// runCommand times the program as a user runs it. Seconds leaves out loading and the prefix, as for the warmed peers.
func (b *bench) runCommand(ctx context.Context, w *work, into *row) ([]record.Record, error) {
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := func(name string) string { return filepath.Join(folder, name) }
	labels, err := w.settings.Schema.YAML()
	err = errors.Join(err, os.WriteFile(path("schema.yaml"), labels, 0o600))
	for name, records := range map[string][]record.Record{"examples.jsonl": w.request.Examples, "in.jsonl": w.gold} {
		var lines []byte
		for _, r := range records {
			lines = append(lines, jsonOf(r)+"\n"...)
		}
		err = errors.Join(err, os.WriteFile(path(name), lines, 0o600))
	}
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, b.program, "-m", b.modelPath, string(w.request.Task), "--schema", path("schema.yaml"),
		"--examples", path("examples.jsonl"), "--no-fit", "--stats", "/dev/stdout", "-o", path("out.jsonl"), path("in.jsonl"))
	stats, err := output(command)
	if err != nil {
		return nil, err
	}
	usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
	into.Seconds = stats.Get("extract_seconds").Num
	into.Note = fmt.Sprintf("plus %.1f s to load and %.1f s for the prefix; peak memory %d MB", stats.Get("load_seconds").Num, stats.Get("prefix_seconds").Num, usage.Maxrss>>10)
	return record.ReadFile(path("out.jsonl"))
}

// runLangExtract leaves the timing to the script, which first warms the server with LangExtract's own prompt.
func (s *server) runLangExtract(ctx context.Context, w *work, into *row) ([]record.Record, error) {
	_, described, _ := w.labels()
	command := exec.CommandContext(ctx, s.python, "-c", langExtractPeer)
	command.Stdin = strings.NewReader(jsonOf(map[string]any{
		"url": s.url, "slots": s.slots, "labels": described, "examples": w.examples, "records": w.gold,
	}))
	reply, err := output(command)
	if err != nil {
		return nil, err
	}
	into.Seconds = reply.Get("seconds").Num
	var results []record.Record
	for i, found := range reply.Get("found").Array() {
		var rows [][]string
		if err := json.Unmarshal([]byte(found.Raw), &rows); err != nil {
			return nil, err
		}
		results = append(results, recordOf(record.NER, w.gold[i].Text, rows))
		results[i].ID = w.gold[i].ID
	}
	return results, nil
}
