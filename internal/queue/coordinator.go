package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/record"
)

const (
	// linger is how long a share that is not full waits for more passages, when workers have nothing else to take.
	linger = 50 * time.Millisecond
	// maxRequests is room for the few requests that each of a thousand workers has open.
	maxRequests = 4096
	// farewellTimeout bounds what either side does on its way out.
	farewellTimeout = 2 * time.Second
)

// Coordinator holds one run. Call Open, Lead, ExtractAll once, and Close.
type Coordinator struct {
	// Endpoint is where workers join.
	Endpoint Endpoint
	server   *server.Server
	conn     *nats.Conn
	requests chan *nats.Msg
	run      string

	task     *chatie.Task
	identity Identity
	brief    []byte

	// During ExtractAll these belong to the goroutine of serve.
	stream stream
	roster roster
	ledger *ledger
}

// Open starts the endpoint's server if it is embedded, and claims it for this run. A worker that is silent for timeout
// loses its shares. Say is given news of the workers, a sentence at a time.
func Open(ctx context.Context, endpoint Endpoint, timeout time.Duration, say func(string)) (*Coordinator, error) {
	c := &Coordinator{
		Endpoint: endpoint, requests: make(chan *nats.Msg, maxRequests), run: rand.Text(),
		stream: stream{timeout: timeout}, roster: roster{members: map[string]*member{}, timeout: timeout, say: say},
	}
	if err := c.open(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Coordinator) open(ctx context.Context) (err error) {
	if c.Endpoint.serves != nil {
		if c.server, err = c.Endpoint.serve(); err != nil {
			return err
		}
	}
	c.conn, err = c.Endpoint.connect(nats.MaxReconnects(-1), nats.ReconnectWait(tickOf(c.stream.timeout)), nats.IgnoreAuthErrorAbort(),
		nats.NoCallbacksAfterClientClose(), nats.DisconnectErrHandler(func(*nats.Conn, error) {
			c.roster.say("Lost the connection to the queue's server. Waiting for it.")
		}))
	if errors.Is(err, errAway) {
		return fmt.Errorf("check that a NATS server runs at %s: %w", c.Endpoint, err)
	} else if err != nil {
		return err
	}
	if c.server == nil {
		// Any listener at all, even one that is too busy to answer, is another coordinator.
		probe := link{conn: c.conn, timeout: handshakeTimeout}
		if _, err := probe.request(ctx, &nats.Msg{Subject: helloSubject}); !errors.Is(err, nats.ErrNoResponders) {
			return fmt.Errorf("another run is using %s; wait for it, or use another server", c.Endpoint)
		}
	}
	for _, subject := range []string{helloSubject, runSubject(c.run, "*")} {
		if _, err := c.conn.ChanSubscribe(subject, c.requests); err != nil {
			return err
		}
	}
	if c.stream.js, err = jetstream.New(c.conn, jetstream.WithDefaultTimeout(max(c.stream.timeout, handshakeTimeout))); err != nil {
		return err
	}
	if err := c.stream.removeLeftovers(ctx); err != nil {
		return err
	}
	return c.stream.renew(ctx)
}

// Close removes the queue. What it cannot remove holds no text, and the next run does.
func (c *Coordinator) Close() {
	if c.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
		defer cancel()
		_ = c.stream.remove(ctx)
		c.conn.Close()
	}
	if c.server != nil {
		c.server.Shutdown()
	}
}

// Lead sets the task, and what a worker must be to share it. The task's model may then be closed.
func (c *Coordinator) Lead(task *chatie.Task, identity Identity) (err error) {
	c.task, c.identity = task, identity
	c.brief, err = task.Brief()
	return err
}

// ExtractAll is the task's, with the workers' models.
func (c *Coordinator) ExtractAll(caller context.Context, documents iter.Seq[*document.Document], hooks chatie.Hooks) iter.Seq2[*record.Record, error] {
	return func(yield func(*record.Record, error) bool) {
		ctx, cancel := context.WithCancelCause(caller)
		assignments, stopped := make(chan *chatie.Assignment, 256), make(chan struct{})
		go func() {
			defer close(stopped)
			cancel(c.serve(ctx, assignments))
		}()
		c.task.DelegateAll(ctx, func(read func(*document.Document) bool) {
			if documents(read); caller.Err() != nil { // They may have stopped short, and ctx ends a moment later.
				cancel(context.Cause(caller))
			}
		}, hooks, assignments)(yield)
		cancel(nil)
		<-stopped
	}
}

// Stats are the task's, with the workers' counts. Call it after ExtractAll.
func (c *Coordinator) Stats() chatie.Stats { return c.roster.addStats(c.task.Stats()) }

func (c *Coordinator) serve(ctx context.Context, assignments <-chan *chatie.Assignment) error {
	c.ledger = newLedger(func(s *share) { c.stream.offer(ctx, s) })
	lingered, ticked := time.Tick(linger), time.Tick(tickOf(c.stream.timeout))
	for {
		var err error
		select {
		case a := <-assignments:
			c.ledger.add(a)
		case request := <-c.requests:
			err = c.reply(request)
		case <-lingered:
			if c.ledger.untaken == 0 && len(assignments) == 0 {
				c.ledger.flush()
			}
		case <-ticked:
			c.roster.noticeSilence()
			err = c.mendStream(ctx)
		case <-ctx.Done():
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// mendStream waits out a lost connection, but not a server that refuses the stream.
func (c *Coordinator) mendStream(ctx context.Context) error {
	if !c.conn.IsConnected() || c.stream.intact(ctx) {
		return nil
	}
	if refusal, refused := errors.AsType[*jetstream.APIError](c.stream.renew(ctx)); refused {
		return fmt.Errorf("the server lost the queue and will not make another; mend it and run the same command again: %w", refusal)
	}
	for _, number := range slices.Sorted(maps.Keys(c.ledger.shares)) {
		c.stream.offer(ctx, c.ledger.shares[number])
	}
	return nil
}
