package server_test

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"chatie-local/engine"
)

const clients = 32

// inParallel has the clients share out the numbers from 0.
func inParallel(count int, do func(number int)) {
	var next atomic.Int64
	var all sync.WaitGroup
	for range clients {
		all.Go(func() {
			for number := int(next.Add(1)) - 1; number < count; number = int(next.Add(1)) - 1 {
				do(number)
			}
		})
	}
	all.Wait()
}

// checkOwn fails unless a reply has the client's own text, and only its own name as an entity.
func (s *site) checkOwn(got reply, text, name string) {
	if gjson.Get(got.body, "text").Str != text || gjson.Get(got.body, "entities.#.text").Raw != fmt.Sprintf("[%q]", name) {
		s.Errorf("sent %q, got %d %s", text, got.status, got.body)
	}
}

func TestMoreSchemasAtOnceThanTheCacheOrTheServerKeeps(t *testing.T) {
	s := newSite(t)
	s.limits = engine.Limits{Sequences: 32, Cells: 4096, MaxLength: 4096, StepTokens: 256}
	s.start()
	inParallel(200, func(number int) {
		text, own := "by "+nameOf(number), fmt.Sprint("type", number/2)
		got := must(s.try(s.text(fields{"text": text, "schema": fields{"name": own, "entity_types": []string{"person", own}}})))
		if s.checkOwn(got, text, nameOf(number)); gjson.Get(got.body, "settings.schema").Str != own {
			t.Errorf("asked for %s, got %s", own, got.body)
		}
	})
}

func TestAShortRequestPassesALongDocumentWhichStopsWhenItsClientLeaves(t *testing.T) {
	s := newSite(t)
	s.limits.StepTokens = 64
	var steps atomic.Int64
	s.onDecode = func(context.Context, []engine.Entry) error {
		steps.Add(1)
		time.Sleep(time.Millisecond)
		return nil
	}
	s.start()
	const sentences = 30_000 // Each takes more than a step.
	ctx, leave := context.WithCancel(t.Context())
	var long sync.WaitGroup
	long.Go(func() {
		if got, err := s.try(s.people(strings.Repeat(sentence+" ", sentences)).WithContext(ctx)); err == nil {
			t.Errorf("the long document ended with %d", got.status)
		}
	})
	for steps.Load() < 100 {
		time.Sleep(time.Millisecond)
	}
	s.checkOwn(s.expect(http.StatusOK, s.people("by Olu Brandt")), "by Olu Brandt", "Olu Brandt")
	leave()
	long.Wait()
	if s.await(`chatie_requests_total{code="499",route="POST /v1/extract"} 1`); steps.Load() > sentences/10 {
		t.Errorf("the model took %d steps", steps.Load())
	}
}

// footprint is what a server holds once its clients have gone.
type footprint struct{ heapKiB, goroutines, cells int }

func TestLoadWithCancellationsLeavesNothingBehind(t *testing.T) {
	rounds, perRound := 4, 5000
	if testing.Short() {
		perRound = 300
	}
	s := newSite(t)
	s.config.Log = slog.New(slog.DiscardHandler)
	var cells, answered, left atomic.Int64
	s.onDecode = func(context.Context, []engine.Entry) error {
		cells.Store(int64(s.blank.UsedCells()))
		runtime.Gosched() // A real model leaves the clients time to go.
		return nil
	}
	s.start()
	// A fifth of the clients leave, each at some moment of a longer text.
	load := func(number int) {
		text := "by " + nameOf(number)
		if number%5 > 0 {
			s.checkOwn(must(s.try(s.people(text))), text, nameOf(number))
			answered.Add(1)
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), rand.N(15*time.Millisecond))
		defer cancel()
		if _, err := s.try(s.people(strings.Repeat(text+".\n\n", 6)).WithContext(ctx)); err != nil {
			left.Add(1)
		}
	}
	settle := func(mostGoroutines int) {
		for tries := 0; tries == 0 || runtime.NumGoroutine() > mostGoroutines && tries < 1000; tries++ {
			s.client.CloseIdleConnections()
			time.Sleep(10 * time.Millisecond)
		}
	}
	measure := func(mostGoroutines int) footprint {
		settle(mostGoroutines)
		s.await("chatie_extractions_in_flight 0")
		s.expect(http.StatusOK, s.people(sentence)) // Its last step shows the cells.
		settle(mostGoroutines)
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // The second empties the pools.
		runtime.ReadMemStats(&memory)
		return footprint{int(memory.HeapAlloc >> 10), runtime.NumGoroutine(), int(cells.Load())}
	}
	fresh := measure(math.MaxInt)
	var after []footprint
	for round := range rounds {
		inParallel(perRound, func(number int) { load(round*perRound + number) })
		after = append(after, measure(fresh.goroutines))
	}
	_, count, _ := strings.Cut(must(s.try(s.get("/metrics"))).body, `code="499",route="POST /v1/extract"} `)
	dropped := gjson.Parse(count).Int()
	t.Logf("%d answered, %d left, %d of them while the server worked; at first %+v, then %+v", answered.Load(), left.Load(), dropped, fresh, after)
	for round, held := range after {
		if held.cells != fresh.cells || held.goroutines > fresh.goroutines {
			t.Errorf("round %d left cells or goroutines behind", round+1)
		}
	}
	// Buffers grow to their working size in the first two rounds. After that, 64 bytes lost in each request would show.
	if after[rounds-1].heapKiB > after[1].heapKiB+600 || dropped == 0 {
		t.Error("the heap is not flat, or no client left in time")
	}
}
