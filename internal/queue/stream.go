package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const streamPrefix = "chatie-local-"

// stream is the JetStream work queue. It holds only the numbers of shares, and all of it can be made again from the ledger.
type stream struct {
	js      jetstream.JetStream
	timeout time.Duration
	// name is new each time, so that a late acknowledgement cannot remove another share's number.
	name string
	// doubted says that a number may be missing.
	doubted bool
}

func (s *stream) subject(consumer string) string { return jobSubjects + s.name + "." + consumer }

// removeLeftovers deletes the streams of coordinators that were killed.
func (s *stream) removeLeftovers(ctx context.Context) (err error) {
	if _, err := s.js.AccountInfo(ctx); err != nil {
		return fmt.Errorf("the server must have JetStream turned on, as with 'nats-server -js': %w", err)
	}
	names := s.js.StreamNames(ctx, jetstream.WithStreamListSubject(jobSubjects+">"))
	for name := range names.Name() {
		if strings.HasPrefix(name, streamPrefix) {
			err = errors.Join(err, s.js.DeleteStream(ctx, name))
		}
	}
	return errors.Join(err, names.Err())
}

// renew replaces the stream with an empty one.
func (s *stream) renew(ctx context.Context) error {
	s.doubted = true
	if err := s.remove(ctx); err != nil {
		return err
	}
	s.name = streamPrefix + rand.Text()
	made, err := s.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: s.name, Subjects: []string{s.subject("*")}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
	})
	for _, consumer := range []string{ordinary, suspects} {
		if err == nil {
			_, err = made.CreateConsumer(ctx, jetstream.ConsumerConfig{
				Durable: consumer, FilterSubject: s.subject(consumer), AckPolicy: jetstream.AckExplicitPolicy, AckWait: s.timeout, MaxAckPending: -1,
			})
		}
	}
	s.doubted = err != nil
	return err
}

func (s *stream) remove(ctx context.Context) error {
	if s.name == "" {
		return nil
	}
	if err := s.js.DeleteStream(ctx, s.name); !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	return nil
}

// intact is false after a failed offer, or a restart of the server.
func (s *stream) intact(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	if !s.doubted {
		_, err := s.js.Consumer(ctx, s.name, ordinary)
		s.doubted = errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound)
	}
	return !s.doubted
}

func (s *stream) offer(ctx context.Context, offered *share) {
	consumer := ordinary
	if offered.suspect {
		consumer = suspects
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	if !s.doubted {
		_, err := s.js.Publish(ctx, s.subject(consumer), []byte(strconv.Itoa(offered.number)))
		s.doubted = err != nil
	}
}
