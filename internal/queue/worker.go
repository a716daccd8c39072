package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	chatie "chatie-local"
)

// retryPause is the wait between looks for a coordinator.
const retryPause = 250 * time.Millisecond

// trialText shows that a model works before it is trusted with documents, which would otherwise get the blame for its faults.
const trialText = "The clerk opened the door."

// ErrRefused marks a worker that does not match its coordinator.
var ErrRefused = errors.New("this worker cannot join the run")

var errRunOver = errors.New("the last one has ended or is out of reach")

// Worker lends a model to the runs at an endpoint, one after another.
type Worker struct {
	Endpoint Endpoint
	Model    chatie.Model
	Identity Identity
	// Patience is how long the model may have work in hand and finish none of it.
	Patience time.Duration
	// Joined is called on joining a run, and Waiting with the reason when there is none to join.
	Joined  func()
	Waiting func(reason error)

	extractor *chatie.Extractor
	greeting  hello
	// task is that of the run in greeting.Ready.
	task    *chatie.Task
	waiting bool
}

// Work returns nil when ctx ends, and an error if the worker is refused or its model fails. It does not wait for the model, which may be stuck.
func (w *Worker) Work(ctx context.Context) error {
	host, _ := os.Hostname() // A name is only shown.
	w.greeting = hello{ID: rand.Text(), Name: fmt.Sprintf("%s/%d", host, os.Getpid()), Device: w.Model.Device, Identity: w.Identity}
	model, dog := w.Model, &watchdog{Runner: w.Model.Runner}
	model.Runner = dog
	w.extractor = chatie.New(model)
	watched, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() { cancel(nil) })() // Whatever its cause, the caller's stop is no fault.
	go func() {
		if dog.stalls(watched, w.Patience) {
			cancel(fmt.Errorf("the model has finished nothing for %v, and is taken to be stuck; if it is only slow, raise --patience", w.Patience))
		}
	}()
	for {
		err := w.visit(watched)
		switch {
		case ctx.Err() != nil:
			return nil
		case watched.Err() != nil:
			return context.Cause(watched)
		case !errors.Is(err, errAway):
			return err
		}
		w.wait(watched, err)
	}
}

func (w *Worker) wait(ctx context.Context, reason error) {
	if !w.waiting {
		if w.waiting = true; w.task != nil {
			reason = errRunOver // Which request noticed it first is of no interest.
		}
		w.Waiting(reason)
	}
	select {
	case <-ctx.Done():
	case <-time.After(retryPause):
	}
}

// visit connects, and works until something ends the visit.
func (w *Worker) visit(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	conn, err := unlessDone(ctx, func() (*nats.Conn, error) {
		return w.Endpoint.connect(nats.NoReconnect(), nats.ClosedHandler(func(*nats.Conn) { cancel(errAway) }))
	})
	if err != nil {
		return err
	}
	defer conn.Close()
	s := &session{link: link{conn: conn, timeout: handshakeTimeout, worker: w.greeting.ID}}
	if err = w.join(ctx, s); err == nil {
		err = s.work(ctx)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if !errors.Is(err, errAway) && s.run != "" {
		w.sayFarewell(s, err)
	}
	s.giveBack()
	return err
}

func (w *Worker) join(ctx context.Context, s *session) error {
	met, err := s.greet(ctx, w.greeting)
	for errors.Is(err, nats.ErrNoResponders) && ctx.Err() == nil { // A server that stands between runs.
		w.wait(ctx, errAway)
		met, err = s.greet(ctx, w.greeting)
	}
	if err != nil {
		return err
	}
	if met.Refusal != "" {
		return fmt.Errorf("%w: %s", ErrRefused, met.Refusal)
	}
	if s.run, s.timeout, s.stream = met.Run, met.Timeout, met.Stream; w.greeting.Ready != met.Run {
		if err := w.adopt(ctx, s.link); err != nil {
			return err
		}
	}
	s.task, s.greeting = w.task, w.greeting
	if err := s.checkIn(ctx); err != nil {
		return err
	}
	w.waiting = false
	w.Joined()
	return nil
}

func (w *Worker) adopt(ctx context.Context, l link) error {
	brief, err := l.download(ctx, getBrief, 0)
	if err != nil {
		return err
	}
	task, err := w.extractor.Adopt(ctx, brief)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	if _, err = unlessDone(ctx, func() (any, error) { return task.Extract(ctx, trialText) }); err == nil {
		w.task, w.greeting.Ready = task, l.run
	}
	return err
}

// sayFarewell spares the coordinator its timeout. If it is not heard, the timeout does the same.
func (w *Worker) sayFarewell(s *session, reason error) {
	farewell := w.greeting
	if farewell.Leaving = true; !errors.Is(reason, context.Canceled) {
		farewell.Fault = strings.TrimPrefix(reason.Error(), ErrRefused.Error()+": ")
	}
	ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
	defer cancel()
	_, _ = s.greet(ctx, farewell)
}

// unlessDone stops waiting for work when ctx ends.
func unlessDone[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
