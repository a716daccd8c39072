package chatie

import (
	"context"
	"fmt"
	"iter"
	"time"

	"golang.org/x/sync/semaphore"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/record"
	"chatie-local/tasks"
)

// Many models need far more work under way than one does. These bound the pieces, and the bytes of their documents.
const (
	maxDelegated      = 1 << 16
	maxDelegatedBytes = 128 << 20
)

// passagesPerGroup is few enough to spread a short run over several models.
const passagesPerGroup = 16

// Errand is a passage as another process needs it. It survives encoding as JSON.
type Errand struct {
	Language string             `json:"language"`
	Windows  []document.Excerpt `json:"windows"`
}

// Assignment is a passage that a run waits for. Call Finish or Fail, once, from any goroutine.
type Assignment struct {
	Errand
	// Document is the same number for all passages of one document.
	Document int
	// GroupSize is how many such passages are best given to one model together.
	GroupSize int
	piece     *piece
}

// Finish gives the run what Task.AnswerAll found.
func (a *Assignment) Finish(found tasks.Findings) {
	a.piece.found = found
	close(a.piece.finished)
}

// Fail gives the passage's whole document a failed record.
func (a *Assignment) Fail(reason error) {
	a.piece.err = reason
	close(a.piece.finished)
}

// DelegateAll is ExtractAll with the model's work done elsewhere: it sends each passage on assignments, and waits for it to
// be finished. Once Brief has been called it does not use the task's own model, which may be closed. Hooks.Trace is not used.
func (t *Task) DelegateAll(ctx context.Context, documents iter.Seq[*document.Document], hooks Hooks, assignments chan<- *Assignment) iter.Seq2[*record.Record, error] {
	return func(yield func(*record.Record, error) bool) {
		defer func(began time.Time) {
			t.count(func(s *Stats) { s.ExtractSeconds += time.Since(began).Seconds() })
		}(time.Now())
		f := t.newFeeder(ctx, hooks, maxDelegated)
		defer f.cancel(nil)
		d := &delegator{feeder: f, assignments: assignments, room: semaphore.NewWeighted(maxDelegatedBytes)}
		f.delegate = d.assign
		go f.jobs(d.admit(documents))(func(engine.Job) bool { return true }) // The only jobs are pauses.
		err := f.collect(func(result *record.Record, _ error) bool {
			d.room.Release(weight(result.Text))
			return yield(result, nil)
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

type delegator struct {
	*feeder
	assignments chan<- *Assignment
	room        *semaphore.Weighted
	documents   int
}

// weight leaves room beside the largest document, so that the next one's passages can follow without a gap.
func weight(text string) int64 { return min(int64(len(text)), maxDelegatedBytes/2) }

func (d *delegator) admit(documents iter.Seq[*document.Document]) iter.Seq[*document.Document] {
	return func(yield func(*document.Document) bool) {
		for next := range documents {
			if d.documents++; d.room.Acquire(d.ctx, weight(next.Text)) != nil || !yield(next) {
				return
			}
		}
	}
}

func (d *delegator) assign(p *piece, passage tasks.Passage) bool {
	a := &Assignment{Errand: Errand{Language: p.plan.Language}, Document: d.documents, GroupSize: passagesPerGroup, piece: p}
	if p.plan.Parts() > 1 {
		a.GroupSize = passagesPerPart
	}
	for _, window := range passage {
		a.Windows = append(a.Windows, window.Excerpt())
	}
	select {
	case d.assignments <- a:
		return true
	case <-d.ctx.Done():
		return false
	}
}

// AnswerAll is the other end of DelegateAll, for a task that was adopted. It puts groups of errands to the model
// as they come, all in one run, and calls answer for each group in order. It returns once groups is closed.
func (t *Task) AnswerAll(ctx context.Context, groups <-chan []Errand, answer func([]tasks.Findings)) error {
	f := t.newFeeder(ctx, Hooks{}, maxAhead)
	return f.runBeside(f.errandJobs(groups), func() error {
		var found []tasks.Findings
		for {
			switch next, err := f.nextPiece(); {
			case next == nil:
				return err
			case next.reached != nil:
				close(next.reached)
			case next.last:
				answer(found)
				found = nil
			default:
				found = append(found, next.reading.Findings())
			}
		}
	})
}

func (f *feeder) errandJobs(groups <-chan []Errand) iter.Seq[engine.Job] {
	return func(yield func(engine.Job) bool) {
		for f.yield = yield; ; {
			select {
			case group, more := <-groups:
				if !more {
					close(f.pieces)
					return
				}
				if !f.feedErrands(group) {
					return
				}
			case <-f.ctx.Done():
				return
			}
		}
	}
}

func (f *feeder) feedErrands(group []Errand) bool {
	for _, errand := range group {
		plan, err := f.task.planOf(errand)
		if err != nil {
			f.cancel(err)
			return false
		}
		var passage tasks.Passage
		for _, excerpt := range errand.Windows {
			passage = append(passage, excerpt.Window())
		}
		if next := (&piece{plan: plan}); !f.ask(next, passage) || !f.send(next) {
			return false
		}
	}
	return f.handOver() && f.send(&piece{last: true}) && f.yield(engine.Pause)
}

func (t *Task) planOf(errand Errand) (*tasks.Plan, error) {
	plan, known := t.plans[errand.Language]
	if !known {
		return nil, fmt.Errorf("the task has no prompts in the language %q", errand.Language)
	}
	return plan()
}

// AddWork counts the tokens, steps and computing time of a task that answered this one's errands.
func (s *Stats) AddWork(other Stats) {
	s.TokensFed += other.TokensFed
	s.TokensReused += other.TokensReused
	s.PrefixTokens += other.PrefixTokens
	s.FitTokens += other.FitTokens
	s.WrongDrafts += other.WrongDrafts
	s.TokensRedone += other.TokensRedone
	s.Steps += other.Steps
	s.ModelSeconds += other.ModelSeconds
}
