package queue

import (
	"encoding/json"
	"fmt"

	"github.com/nats-io/nats.go"

	chatie "chatie-local"
)

// reply answers a worker. A reply that cannot be sent is the worker's to notice.
func (c *Coordinator) reply(request *nats.Msg) error {
	worker, wanted := request.Header.Get(workerHeader), c.ledger.shares[number(request.Header, shareHeader)]
	switch {
	case request.Subject == helloSubject:
		return c.welcome(request)
	case request.Subject == runSubject(c.run, getBrief):
		replyPart(c.conn, request, c.brief)
	case c.roster.members[worker] == nil: // Silence sends it back to say hello.
	case wanted == nil:
		_ = request.Respond(nil)
	case request.Subject == runSubject(c.run, getShare):
		return c.sendShare(request, wanted, worker)
	case request.Subject == runSubject(c.run, putAnswer):
		return c.receiveAnswer(request, wanted, worker)
	}
	return nil
}

func (c *Coordinator) welcome(request *nats.Msg) error {
	var greeting hello
	var answer welcome
	if json.Unmarshal(request.Data, &greeting) != nil {
		answer.Refusal = "the greeting is not a worker's"
	} else if answer.Refusal = c.identity.refusal(greeting.Identity); answer.Refusal != "" {
		greeting.Fault = answer.Refusal
		c.roster.hear(greeting, c.run)
	} else {
		c.roster.hear(greeting, c.run)
		answer = welcome{Run: c.run, Stream: c.stream.name, Timeout: c.stream.timeout, Careful: c.ledger.suspects > 0}
	}
	data, err := json.Marshal(answer)
	_ = request.Respond(data)
	return err
}

func (c *Coordinator) sendShare(request *nats.Msg, s *share, worker string) (err error) {
	if number(request.Header, offsetHeader) == 0 {
		if err := c.ledger.take(s, worker, func(taker string) bool { return taker != worker && c.roster.died(taker) }); err != nil {
			return err
		}
	}
	if c.ledger.shares[s.number] == nil {
		_ = request.Respond(nil)
		return nil
	}
	if s.encoded == nil {
		var errands []chatie.Errand
		for _, a := range s.assignments {
			errands = append(errands, a.Errand)
		}
		s.encoded, err = json.Marshal(errands)
	}
	replyPart(c.conn, request, s.encoded)
	return err
}

func (c *Coordinator) receiveAnswer(request *nats.Msg, s *share, worker string) error {
	before := s.uploads[worker]
	s.uploads[worker] = append(before[:min(len(before), number(request.Header, offsetHeader))], request.Data...)
	if len(s.uploads[worker]) >= number(request.Header, sizeHeader) {
		var given answer
		from := c.roster.members[worker]
		if json.Unmarshal(s.uploads[worker], &given) != nil || len(given.Found) != len(s.assignments) {
			return fmt.Errorf("worker %s sent an answer that does not fit its work; install the same build on every machine", from.name)
		}
		if c.ledger.answer(s); given.Stats != nil {
			from.stats = *given.Stats
		}
		for i, a := range s.assignments {
			a.Finish(given.Found[i])
		}
	}
	_ = request.Respond(nil)
	return nil
}
