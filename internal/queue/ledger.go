package queue

import (
	"fmt"
	"slices"

	chatie "chatie-local"
)

// deathsToAct is how many workers must die with a share in hand before it is split into suspects, and how many more
// must die with a suspect alone before its document fails. One death is no evidence: machines fail by themselves.
const deathsToAct = 2

// mostBlamed is how many documents may fail in a row before the blame passes to the machines.
const mostBlamed = 10

var (
	errKillsWorkers = fmt.Errorf("%d workers died or hung with nothing but this document in hand", deathsToAct)
	errWorkersFail  = fmt.Errorf("workers died or hung on %d documents in a row and answered nothing, so a machine is probably at fault; "+
		"see what its worker printed, check its memory and --patience, and run the same command again", mostBlamed)
)

// share is passages that go to one worker together. A suspect's are all of one document.
type share struct {
	number      int
	assignments []*chatie.Assignment
	suspect     bool
	// takers are the workers that have fetched it.
	takers []string
	// encoded is its errands, once it has been fetched, and uploads has each worker's answer so far.
	encoded []byte
	uploads map[string][]byte
}

// ledger has the shares that are not settled. Each assignment is in exactly one, so it is finished exactly once.
type ledger struct {
	// offer puts a new share on the queue.
	offer  func(*share)
	shares map[int]*share
	// filling is the share to come.
	filling                 []*chatie.Assignment
	made, untaken, suspects int
	failedDocuments         map[int]bool
	// blamed counts the documents that became suspects and failed since the last answer, when madeAtAnswer shares had been made.
	// Older suspects do not count: the deadly ones among them are left to the last, and so fail in a row on sound machines.
	blamed, madeAtAnswer int
}

func newLedger(offer func(*share)) *ledger {
	return &ledger{offer: offer, shares: map[int]*share{}, failedDocuments: map[int]bool{}}
}

func (l *ledger) add(a *chatie.Assignment) {
	if l.filling = append(l.filling, a); len(l.filling) >= a.GroupSize {
		l.flush()
	}
}

// flush makes a share of what has been added, however little.
func (l *ledger) flush() {
	if len(l.filling) > 0 {
		l.open(l.filling, false)
		l.filling = nil
	}
}

func (l *ledger) open(assignments []*chatie.Assignment, suspect bool) {
	l.made, l.untaken = l.made+1, l.untaken+1
	if suspect {
		l.suspects++
	}
	l.shares[l.made] = &share{number: l.made, assignments: assignments, suspect: suspect, uploads: map[string][]byte{}}
	l.offer(l.shares[l.made])
}

func (l *ledger) settle(s *share) {
	if delete(l.shares, s.number); s.suspect {
		l.suspects--
	}
	if len(s.takers) == 0 {
		l.untaken--
	}
}

// answer settles a share whose findings have come.
func (l *ledger) answer(s *share) {
	l.settle(s)
	l.blamed, l.madeAtAnswer = 0, l.made
}

// take lets a worker have a share, unless earlier takers' deaths call for something else. An error ends the run.
func (l *ledger) take(s *share, worker string, died func(worker string) bool) error {
	deaths := 0
	for _, taker := range s.takers {
		if died(taker) {
			deaths++
		}
	}
	if document := s.assignments[0].Document; deaths >= deathsToAct && s.suspect && !l.failedDocuments[document] {
		if l.failedDocuments[document] = true; s.number > l.madeAtAnswer {
			l.blamed++
		}
	}
	if l.blamed >= mostBlamed {
		return errWorkersFail
	}
	if deaths >= deathsToAct || slices.ContainsFunc(s.assignments, func(a *chatie.Assignment) bool { return l.failedDocuments[a.Document] }) {
		l.split(s, deaths >= deathsToAct)
		return nil
	}
	if len(s.takers) == 0 {
		l.untaken--
	}
	if !slices.Contains(s.takers, worker) {
		s.takers = append(s.takers, worker)
	}
	return nil
}

// split replaces a share with one for each of its documents that has not failed.
func (l *ledger) split(s *share, suspect bool) {
	l.settle(s)
	for rest := s.assignments; len(rest) > 0; {
		document, count := rest[0].Document, 1
		for count < len(rest) && rest[count].Document == document {
			count++
		}
		if l.failedDocuments[document] {
			for _, a := range rest[:count] {
				a.Fail(errKillsWorkers)
			}
		} else {
			l.open(rest[:count], suspect)
		}
		rest = rest[count:]
	}
}
