package queue

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/access"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/internal/testenv"
	"chatie-local/record"
)

func TestAddresses(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for address, want := range map[string]string{"localhost": "localhost:4222", "nats://127.0.0.1:9/": "127.0.0.1:9", "NATS://[::1]:9": "[::1]:9"} {
		if got, err := Remote(address, ""); err != nil || got.String() != want || got.credentials.Token == "" {
			t.Errorf("%q gave %v, %v", address, got, err)
		}
	}
	for want, addresses := range map[error][]string{
		ErrAddress:            {"", "ws://localhost", "nats://SECRET@localhost", "localhost?SECRET", "localhost:1,gpu1:1", "localhost,gpu1", "localhost:70000", "localhost:SECRET"},
		access.ErrCredentials: {":4222", "0.0.0.0:4222", "gpu1", "tls://localhost"},
	} {
		for _, address := range addresses {
			for _, open := range []func(string, string) (Endpoint, error){Remote, Embedded} {
				if _, err := open(address, ""); !errors.Is(err, want) || strings.Contains(err.Error(), "SECRET") {
					t.Errorf("%q gave %v", address, err)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	own := Identity{Program: "v1", Revision: 1, Model: "a.gguf", Digest: "aa"}
	for worker, want := range map[Identity]string{
		{"v1", 1, "renamed.gguf", "aa"}: "", {"v2", 1, "a.gguf", "aa"}: "version v2", {"v1", 2, "a.gguf", "aa"}: "prompts 2", {"v1", 1, "a.gguf", "bb"}: "model or adapter",
	} {
		if got := own.refusal(worker); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%+v gave %q", worker, got)
		}
	}
}

func TestOnlyRepeatedDeathsMakeSuspects(t *testing.T) {
	var offered []*share
	l := newLedger(func(s *share) { offered = append(offered, s) })
	for _, document := range []int{1, 2, 2, 3} {
		l.add(&chatie.Assignment{Document: document, GroupSize: 4})
	}
	died := func(worker string) bool { return strings.HasPrefix(worker, "dead") }
	for _, worker := range []string{"dead", "dead", "left", "slow", "dead too"} {
		if l.take(offered[0], worker, died) != nil || len(offered) != 1 {
			t.Fatalf("the share was split when %q took it", worker)
		}
	}
	if l.take(offered[0], "next", died) != nil || len(l.shares) != 3 || l.suspects != 3 || l.untaken != 3 || len(offered[2].assignments) != 2 || len(l.failedDocuments) != 0 {
		t.Errorf("after two deaths: %+v", l)
	}
}

func newTask(t *testing.T) *chatie.Task {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	extractor, _ := oracle.New(scripted.NewChat(), scripted.Limits, scripted.FullNames)
	t.Cleanup(func() { _ = extractor.Close() })
	task, err := extractor.Prepare(t.Context(), chatie.Request{Types: []string{"person"}})
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func TestDocumentsCutShortByCancellationAreNotAFinishedRun(t *testing.T) {
	task, ctx := newTask(t), &testenv.Ending{Context: context.Background()}
	endpoint, err := Embedded("127.0.0.1:0", "")
	if err != nil {
		t.Fatal(err)
	}
	c, err := Open(t.Context(), endpoint, time.Minute, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	last := c.Lead(task, Identity{})
	for _, err := range c.ExtractAll(ctx, func(func(*document.Document) bool) { ctx.Ended.Store(true) }, chatie.Hooks{}) {
		last = err
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("the run ended with %v", last)
	}
}

func TestOnlyFailuresWithNoAnswerSinceTheirSuspicionEndARun(t *testing.T) {
	assignments := make(chan *chatie.Assignment)
	go newTask(t).DelegateAll(t.Context(), func(yield func(*document.Document) bool) {
		for more := true; more; {
			more = yield(document.New("", "Ada came."))
		}
	}, chatie.Hooks{}, assignments)(func(*record.Record, error) bool { return true })
	var offered []*share
	l := newLedger(func(s *share) { offered = append(offered, s) })
	kill := func(shares ...*share) (err error) {
		for _, s := range shares {
			for _, worker := range []string{"first", "second", "third"} {
				err = errors.Join(err, l.take(s, worker, func(string) bool { return true }))
			}
		}
		return err
	}
	suspects := func() []*share {
		for offered = nil; len(offered) == 0; {
			l.add(<-assignments)
		}
		if err := kill(offered[0]); err != nil {
			t.Fatal(err)
		}
		return offered[1:]
	}
	old := suspects()
	before := kill(old[:mostBlamed-1]...)
	fresh := suspects()
	l.answer(old[mostBlamed])
	if err := errors.Join(before, kill(fresh...)); err != nil {
		t.Errorf("with an answer between them: %v", err)
	}
	fresh = suspects()
	if early, last := kill(fresh[:mostBlamed-1]...), kill(fresh[mostBlamed]); early != nil || !errors.Is(last, errWorkersFail) {
		t.Errorf("with no answer: %v, and then %v", early, last)
	}
}

func TestASlowWorkerComesToHoldOneShareAndAFastOneMany(t *testing.T) {
	for took, want := range map[time.Duration]int{time.Minute: 1, time.Second: 48} {
		room := firstShares
		for range 100 {
			room = roomAfter(room, took)
		}
		if room != want {
			t.Errorf("at %v a share, a worker holds %d", took, room)
		}
	}
}
