package chatie_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	chatie "chatie-local"
	"chatie-local/schema"
)

func TestCallersShareATaskWhileItIsRecent(t *testing.T) {
	extractor, request := writing(t), chatie.Request{Schema: must(schema.Parse("test", []byte("entity_types: [person]")))}
	prepare := func(key any) *chatie.Task {
		return must(extractor.PrepareShared(t.Context(), fmt.Sprint(key), request))
	}
	together := make([]*chatie.Task, 8)
	var callers sync.WaitGroup
	for i := range together {
		callers.Go(func() { together[i] = prepare("busy") })
	}
	callers.Wait()
	idle := prepare("idle")
	for i := range 200 {
		if prepare(i); prepare("busy") != together[i%len(together)] {
			t.Fatal("a task in constant use was prepared twice")
		}
	}
	if prepare("idle") == idle {
		t.Error("an idle task was kept for ever")
	}
}

func TestAFailedPreparationIsNotKept(t *testing.T) {
	extractor := writing(t)
	if _, err := extractor.PrepareShared(t.Context(), "key", chatie.Request{Task: "unknown"}); !errors.Is(err, chatie.ErrRequest) {
		t.Errorf("got %v", err)
	}
	if _, err := extractor.PrepareShared(t.Context(), "key", chatie.Request{}); err != nil {
		t.Error(err)
	}
}
