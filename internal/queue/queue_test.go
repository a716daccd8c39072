package queue

import (
	"errors"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/internal/access"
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
		if l.take(offered[0], worker, died); len(offered) != 1 {
			t.Fatalf("the share was split when %q took it", worker)
		}
	}
	l.take(offered[0], "next", died)
	if len(l.shares) != 3 || l.suspects != 3 || l.untaken != 3 || len(offered[2].assignments) != 2 || len(l.failedDocuments) != 0 {
		t.Errorf("after two deaths: %+v", l)
	}
}
