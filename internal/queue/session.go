package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	chatie "chatie-local"
	"chatie-local/tasks"
)

// A worker takes one more share at a time for each that it answers within the horizon, and one fewer for each that takes
// longer. So a GPU soon holds enough to fill its batches, and a slow machine does not hoard what others could finish.
const (
	firstShares = 2
	mostShares  = 48
	horizon     = 30 * time.Second
)

// roomAfter is how many shares a worker may hold, given how long its last one took.
func roomAfter(room int, took time.Duration) int {
	if took < horizon {
		return min(mostShares, room+1)
	}
	return max(1, room-1)
}

// session is a worker's stay in one run.
type session struct {
	link
	stream   string
	greeting hello
	task     *chatie.Task
	careful  atomic.Bool
	// inHand has as keys the messages that are not acknowledged yet.
	inHand sync.Map

	// The rest belongs to the goroutine of work.
	consumers map[string]jetstream.Consumer
	held      []*job
	room      int
	stint     stint
}

// job is a share in a worker's hands.
type job struct {
	message jetstream.Msg
	share   int
	suspect bool
	errands []chatie.Errand
	taken   time.Time
}

// stint is one run of the model. It lasts while there are shares in hand.
type stint struct {
	groups  chan []chatie.Errand
	answers chan []tasks.Findings
	ended   chan struct{}
}

// checkIn is the heartbeat, for the coordinator and then for JetStream.
func (s *session) checkIn(ctx context.Context) error {
	met, err := s.greet(ctx, s.greeting)
	if err != nil {
		return err
	}
	if met.Run != s.run || met.Stream != s.stream {
		return errAway
	}
	s.careful.Store(met.Careful)
	s.eachInHand(jetstream.Msg.InProgress)
	return nil
}

// eachInHand ignores errors: without a signal, JetStream only offers the share again after its timeout.
func (s *session) eachInHand(signal func(jetstream.Msg) error) {
	for message := range s.inHand.Range {
		_ = signal(message.(jetstream.Msg))
	}
}

// giveBack offers the shares in hand to other workers at once.
func (s *session) giveBack() {
	s.eachInHand(jetstream.Msg.Nak)
	_ = s.conn.FlushTimeout(farewellTimeout)
}

// work returns only with an error.
func (s *session) work(ctx context.Context) error {
	if err := s.findConsumers(ctx); err != nil {
		return err
	}
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	helpers.Go(func() { cancel(s.beat(ctx)) })
	pulled, pulling := make(chan *job, 1), false
	for s.room = firstShares; ; {
		if from := s.source(); from != "" && !pulling {
			pulling = true
			helpers.Go(func() {
				next, err := s.pull(ctx, from)
				if pulled <- next; err != nil {
					cancel(err)
				}
			})
		}
		select {
		case next := <-pulled:
			if pulling = false; next != nil {
				s.start(ctx, cancel, next)
			}
		case found := <-s.stint.answers:
			if err := s.deliver(ctx, found); err != nil {
				cancel(err)
			}
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

func (s *session) findConsumers(ctx context.Context) error {
	js, err := jetstream.New(s.conn, jetstream.WithDefaultTimeout(s.timeout))
	s.consumers = map[string]jetstream.Consumer{}
	for _, name := range []string{ordinary, suspects} {
		if err == nil {
			s.consumers[name], err = js.Consumer(ctx, s.stream, name)
		}
	}
	return away(err)
}

func (s *session) beat(ctx context.Context) error {
	for ticked := time.Tick(tickOf(s.timeout)); ; {
		select {
		case <-ticked:
			if err := s.checkIn(ctx); err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
}

// source is the consumer to pull from now, if any. A suspect is never in hand with another share.
func (s *session) source() string {
	switch careful := s.careful.Load(); {
	case careful && len(s.held) == 0:
		return suspects
	case careful || len(s.held) >= s.room || len(s.held) > 0 && s.held[0].suspect:
		return ""
	}
	return ordinary
}

// pull returns nil if there is nothing to do just now.
func (s *session) pull(ctx context.Context, from string) (*job, error) {
	message, err := s.consumers[from].Next(jetstream.FetchMaxWait(tickOf(s.timeout)))
	if errors.Is(err, nats.ErrTimeout) {
		return nil, nil
	} else if err != nil {
		return nil, away(err)
	}
	s.inHand.Store(message, nil)
	next := &job{message: message, suspect: from == suspects, taken: time.Now()}
	next.share, _ = strconv.Atoi(string(message.Data())) // No share has the number 0.
	encoded, err := s.download(ctx, getShare, next.share)
	if err != nil {
		return nil, err
	}
	if encoded == nil {
		return nil, s.acknowledge(next)
	}
	if json.Unmarshal(encoded, &next.errands) != nil {
		return nil, fmt.Errorf("share %d cannot be read; install the same build on every machine", next.share)
	}
	return next, nil
}

func (s *session) acknowledge(done *job) error {
	s.inHand.Delete(done.message)
	return away(done.message.Ack())
}

func (s *session) start(ctx context.Context, fail func(error), next *job) {
	if len(s.held) == 0 {
		begun := stint{make(chan []chatie.Errand, mostShares), make(chan []tasks.Findings, mostShares), make(chan struct{})}
		s.stint = begun
		go func() {
			defer close(begun.ended)
			if err := s.task.AnswerAll(ctx, begun.groups, func(found []tasks.Findings) { begun.answers <- found }); err != nil {
				fail(err)
			}
		}()
	}
	s.held = append(s.held, next)
	s.stint.groups <- next.errands
}

// deliver answers the oldest share. A run's counts are known only at its end, so they go with a stint's last answer.
func (s *session) deliver(ctx context.Context, found []tasks.Findings) error {
	done, given := s.held[0], answer{Found: found}
	if s.held = s.held[1:]; len(s.held) == 0 {
		close(s.stint.groups)
		select {
		case <-s.stint.ended:
			given.Stats = new(s.task.Stats())
		case <-ctx.Done():
			return nil
		}
	}
	s.room = roomAfter(s.room, time.Since(done.taken))
	encoded, err := json.Marshal(given)
	if err == nil {
		err = s.upload(ctx, done.share, encoded)
	}
	if err != nil {
		return err
	}
	return s.acknowledge(done)
}
