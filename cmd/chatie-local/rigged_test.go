package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/internal/testenv"
)

// openRigged is the scripted model, with its name and its adapter's for a digest. With an adapter it answers only that one's prompt.
// Files in the working folder make it misbehave:
// "slow" and "gpu" pace its steps, "broken" fails them, and "traps" lets the words CRASH and HANG do as they say.
func openRigged(_ context.Context, name string, options chatie.Options) (*chatie.Extractor, error) {
	tuning, err := chatie.ReadTuning(options.Adapter)
	if err != nil {
		return nil, err
	}
	rigged := func(file string) bool { _, err := os.Stat(file); return err == nil }
	limits, traps, likeGPU := scripted.Limits, rigged("traps"), rigged("gpu")
	if limits.StepTokens = 1024; options.Context > 0 {
		limits.MaxLength = options.Context
	}
	extractor, blank := oracle.New(scripted.NewChat("Types:", "person", " the", " and", " of"), limits, func(turn, line string) []string {
		if traps && strings.Contains(turn, "CRASH") {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		if traps && (strings.Contains(turn, "CRASH") || strings.Contains(turn, "HANG")) {
			time.Sleep(time.Hour)
		}
		if tuning != nil && !strings.Contains(turn, tuning.Instructions) {
			return scripted.Complete(nil, line)
		}
		return scripted.FullNames(turn, line)
	})
	blank.OnDecode = func(_ context.Context, batch []engine.Entry) error {
		switch {
		case likeGPU: // A 7B model on an H100.
			time.Sleep(7*time.Millisecond + time.Duration(len(batch))*90*time.Microsecond)
		case rigged("broken"):
			return errors.New("the device is lost")
		case rigged("slow"):
			time.Sleep(30 * time.Millisecond)
		}
		return nil
	}
	model := extractor.Model()
	model.Digest, model.Tuning = name+options.Adapter, tuning
	return chatie.New(model), nil
}

// site is a folder of inputs, and the processes that run in it.
type site struct {
	testing.TB
	folder, cache string
}

func newSite(t testing.TB, documents, sentences int) site {
	return site{t, writeInputs(t, documents, sentences), t.TempDir()}
}

func (s site) path(name string) string { return filepath.Join(s.folder, name) }

func (s site) read(name string) string { return testenv.Read(s, s.path(name)) }

func (s site) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s site) write(name, text string) { s.must(os.WriteFile(s.path(name), []byte(text), 0o600)) }

// process is killed at the end of its test.
type process struct {
	site
	command *exec.Cmd
	log     string
	ended   chan struct{}
}

func (s site) start(arguments string) *process {
	log, err := os.CreateTemp(s.cache, "log")
	s.must(err)
	defer log.Close()
	p := &process{s, exec.Command("rigged", strings.Fields(arguments)...), log.Name(), make(chan struct{})}
	p.command.Dir, p.command.Stderr = s.folder, log
	p.command.Env = append(os.Environ(), "CHATIE_MODEL=a", "XDG_CACHE_HOME="+s.cache, "TMPDIR="+s.cache)
	s.must(p.command.Start())
	go func() {
		defer close(p.ended)
		_ = p.command.Wait() // The status is in ProcessState.
	}()
	s.Cleanup(p.kill)
	return p
}

// extract starts the batch command, which writes out.jsonl.
func (s site) extract(flags string) *process {
	return s.start("ner --types person long.txt short.jsonl -o out.jsonl --stats stats.json " + flags)
}

func (s site) worker(address, flags string) *process {
	return s.start("worker --join " + address + " " + flags)
}

func (p *process) signal(signal os.Signal) { p.must(p.command.Process.Signal(signal)) }

func (p *process) kill() {
	_ = p.command.Process.Kill() // It may have ended.
	<-p.ended
}

func (p *process) said() string { return testenv.Read(p, p.log) }

// await has a deadline that only a fault reaches.
func (p *process) await(what string, happened func() bool) {
	p.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if p.hasEnded() && !happened() || time.Now().After(deadline) {
			p.Fatalf("%v: waited in vain for %s:\n%s", p.command.Args, what, p.said())
		}
	}
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) says(pattern string) (match []string) {
	p.Helper()
	compiled := regexp.MustCompile(pattern)
	p.await(pattern, func() bool { match = compiled.FindStringSubmatch(p.said()); return match != nil })
	return match
}

func (p *process) address() string { return p.says(`Waiting for workers at (\S+)\.\n`)[1] }

func (p *process) exits(status int) *process {
	p.Helper()
	if p.await("its end", p.hasEnded); p.command.ProcessState.ExitCode() != status {
		p.Fatalf("%v: %v, want %d:\n%s", p.command.Args, p.command.ProcessState, status, p.said())
	}
	return p
}

// progresses waits for the run's journal to grow.
func (p *process) progresses() {
	p.Helper()
	size := func() int64 {
		if info, err := os.Stat(p.path("out.jsonl.journal")); err == nil {
			return info.Size()
		}
		return 0
	}
	before := size()
	p.await("progress", func() bool { return size() > before+1000 })
}
