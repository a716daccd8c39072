// Package queue spreads one run over the models of several machines, through NATS.
//
// The coordinator groups passages into shares, and puts each share's number on a JetStream work queue. JetStream
// hands a number to one worker, and to another if that one falls silent. The worker fetches the share's text from the
// coordinator and sends back what it found, both by plain request and reply: so no text is ever in JetStream's
// store. The coordinator takes the first answer to each share, and the run's journal is the only lasting record.
package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	chatie "chatie-local"
	"chatie-local/tasks"
)

const (
	// helloSubject finds the coordinator. It and the JSON of hello and welcome must not change between versions.
	helloSubject = "chatie.hello"
	jobSubjects  = "chatie.jobs."

	// A run's requests.
	getBrief  = "brief"
	getShare  = "share"
	putAnswer = "answer"

	// A stream's consumers. Suspects are shares that were in the hands of several workers that died.
	ordinary = "ordinary"
	suspects = "suspects"
)

func runSubject(run, verb string) string { return "chatie.run." + run + "." + verb }

// Identity is what must be the same on the coordinator and each worker.
type Identity struct {
	Program  string
	Revision int
	// Model is only shown. Digest decides, and covers any adapter.
	Model, Digest string
}

// refusal says why a worker cannot join a coordinator, if it cannot.
func (coordinator Identity) refusal(worker Identity) string {
	switch {
	case worker.Program != coordinator.Program || worker.Revision != coordinator.Revision:
		return fmt.Sprintf("the worker runs version %s with prompts %d, and the coordinator %s with prompts %d; install the same on both",
			worker.Program, worker.Revision, coordinator.Program, coordinator.Revision)
	case worker.Digest != coordinator.Digest:
		return fmt.Sprintf("the worker has another model or adapter, %s (%s), than the coordinator, %s (%s); give both the same -m and --lora files",
			worker.Model, worker.Digest, coordinator.Model, coordinator.Digest)
	}
	return ""
}

// hello is a worker's first message, its heartbeat and its farewell.
type hello struct {
	// ID is new for each process.
	ID, Name, Device string
	Identity
	// Ready is the run whose task the worker has adopted.
	Ready string
	// Leaving with no Fault clears the worker's shares of suspicion.
	Leaving bool
	Fault   string
}

// welcome answers a hello.
type welcome struct {
	Refusal     string
	Run, Stream string
	Timeout     time.Duration
	// Careful asks workers to take only suspects, each alone, so that a further death has one cause.
	Careful bool
}

// tickOf is how often each side shows that it lives.
func tickOf(timeout time.Duration) time.Duration { return min(time.Second, timeout/8) }

// answer is what a worker found in a share. Stats, when set, cover all that it has done in the run.
type answer struct {
	Found []tasks.Findings
	Stats *chatie.Stats `json:",omitempty"`
}

// The headers of a run's requests, and of the replies that carry part of something.
const (
	workerHeader = "Chatie-Worker"
	shareHeader  = "Chatie-Share"
	offsetHeader = "Chatie-Offset"
	sizeHeader   = "Chatie-Size"
)

func number(header nats.Header, name string) int {
	value, _ := strconv.Atoi(header.Get(name)) // What is missing counts as 0.
	return max(0, value)
}

// partSize keeps a message and its headers within the server's limit, and short enough not to hold up a heartbeat.
func partSize(conn *nats.Conn) int { return int(max(1, min(conn.MaxPayload()/2, 256<<10))) }

// replyPart sends the part of whole that a download asked for. A lost reply is the worker's to notice.
func replyPart(conn *nats.Conn, request *nats.Msg, whole []byte) {
	rest := whole[min(len(whole), number(request.Header, offsetHeader)):]
	_ = request.RespondMsg(&nats.Msg{Header: nats.Header{sizeHeader: {strconv.Itoa(len(whole))}}, Data: rest[:min(len(rest), partSize(conn))]})
}

// errAway marks trouble with the connection or the coordinator, which a worker outlasts.
var errAway = errors.New("no answer")

func away(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errAway, err)
}

// link is a worker's line to a coordinator.
type link struct {
	conn    *nats.Conn
	timeout time.Duration
	worker  string
	run     string
}

func (l link) request(ctx context.Context, message *nats.Msg) (*nats.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	reply, err := l.conn.RequestMsgWithContext(ctx, message)
	return reply, away(err)
}

func (l link) greet(ctx context.Context, greeting hello) (answer welcome, err error) {
	data, err := json.Marshal(greeting)
	if err != nil {
		return answer, err
	}
	reply, err := l.request(ctx, &nats.Msg{Subject: helloSubject, Data: data})
	if err == nil {
		err = json.Unmarshal(reply.Data, &answer)
	}
	return answer, err
}

func (l link) part(verb string, share, offset int) *nats.Msg {
	return &nats.Msg{Subject: runSubject(l.run, verb), Header: nats.Header{
		workerHeader: {l.worker}, shareHeader: {strconv.Itoa(share)}, offsetHeader: {strconv.Itoa(offset)},
	}}
}

// download returns nil for a share that needs no more work.
func (l link) download(ctx context.Context, verb string, share int) (whole []byte, err error) {
	for {
		reply, err := l.request(ctx, l.part(verb, share, len(whole)))
		if err != nil || len(reply.Data) == 0 {
			return nil, err
		}
		if whole = append(whole, reply.Data...); len(whole) >= number(reply.Header, sizeHeader) {
			return whole, nil
		}
	}
}

func (l link) upload(ctx context.Context, share int, whole []byte) error {
	offset := 0
	for data := range slices.Chunk(whole, partSize(l.conn)) {
		message := l.part(putAnswer, share, offset)
		message.Data, message.Header[sizeHeader] = data, []string{strconv.Itoa(len(whole))}
		if _, err := l.request(ctx, message); err != nil {
			return err
		}
		offset += len(data)
	}
	return nil
}
