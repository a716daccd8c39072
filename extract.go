package chatie

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/record"
	"chatie-local/tasks"
)

// Hooks follow a run. Each is optional.
type Hooks struct {
	// Progress is told, in order, how many more bytes of the input are done.
	Progress func(inputBytes int64)
	// Trace is given each conversation, with probabilities. It holds the documents' text.
	Trace   io.Writer
	Journal Journal
}

// Journal lets a run skip passages that an earlier run with the same Fingerprint finished.
type Journal interface {
	// Done returns what was found in each of a document's first passages or, if whole, in all of it. It is
	// called for each readable document in turn, on a goroutine that runs ahead of Save.
	Done(d *document.Document) (found []tasks.Findings, whole bool)
	// Save is given each passage that follows those, in order, on the goroutine that receives the records.
	Save(d *document.Document, passage int, found tasks.Findings) error
}

// ExtractAll yields a record for each document, in order. A document that cannot be read gets a failed record;
// an error is the run's own, and ends it. Documents are read on another goroutine, ahead of the results.
// If ctx has ended when they do, so that some may be missing, the run ends with its cause.
func (t *Task) ExtractAll(ctx context.Context, documents iter.Seq[*document.Document], hooks Hooks) iter.Seq2[*record.Record, error] {
	return func(yield func(*record.Record, error) bool) {
		f := t.newFeeder(ctx, hooks, maxAhead)
		if err := f.runBeside(f.jobs(documents), func() error { return f.collect(yield) }); err != nil {
			yield(nil, err)
		}
	}
}

// runBeside runs jobs until collect returns.
func (f *feeder) runBeside(jobs iter.Seq[engine.Job], collect func() error) error {
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := f.task.run(f.ctx, jobs); err != nil {
			f.cancel(err)
		}
	}()
	err := collect()
	f.cancel(nil)
	<-stopped
	return err
}

func (t *Task) run(ctx context.Context, jobs iter.Seq[engine.Job]) error {
	began := time.Now()
	work, err := t.x.model.Runner.Run(ctx, jobs)
	t.count(func(s *Stats) { s.countExtraction(work, time.Since(began)) })
	return err
}

// collect turns pieces into records. It returns nil when they end or the caller stops.
func (f *feeder) collect(yield func(*record.Record, error) bool) error {
	var result *record.Record
	var reported int64
	for {
		next, err := f.nextPiece()
		if next == nil {
			return err
		}
		if next.reached != nil {
			close(next.reached)
			continue
		}
		if result == nil {
			result, reported = f.task.newRecord(next), 0
		}
		if err := f.add(result, next); err != nil {
			return err
		}
		if f.hooks.Progress != nil {
			f.hooks.Progress(next.inputBytesDone - reported)
			reported = next.inputBytesDone
		}
		if next.last {
			f.task.count(func(s *Stats) { s.Documents++ })
			if len(result.Problems) > 0 && result.Status == record.OK {
				result.Status = record.Incomplete
			}
			if !yield(result, nil) {
				return nil
			}
			result = nil
		}
	}
}

// nextPiece waits until the next piece is finished. It returns nil at the end.
func (f *feeder) nextPiece() (next *piece, err error) {
	select {
	case next = <-f.pieces:
	case <-f.ctx.Done():
	}
	if next != nil && next.finished != nil {
		select {
		case <-next.finished:
		case <-f.ctx.Done():
		}
	}
	if f.ctx.Err() != nil {
		return nil, context.Cause(f.ctx)
	}
	return next, nil
}

func (t *Task) newRecord(first *piece) *record.Record {
	d, plan := first.document, first.plan
	result := &record.Record{
		Version: record.Version, ID: d.ID, Status: record.OK, Text: d.Text, Problems: slices.Clone(d.Problems), Model: t.x.model.Name,
		Settings: new(t.settingsOf(plan)),
	}
	if result.Items = plan.Empty(); plan.Constraint == engine.None {
		result.Answers = &record.Answers{}
	}
	return result
}

func (f *feeder) add(result *record.Record, p *piece) error {
	if p.err != nil && result.Status != record.Failed {
		result.Status, result.Problems = record.Failed, append(slices.Clone(p.document.Problems), p.err.Error())
		result.Items, result.Candidates, result.Answers = record.Items{}, record.Items{}, nil
	}
	if result.Status == record.Failed {
		return nil
	}
	if p.reading != nil {
		p.found = p.reading.Findings()
	}
	if p.finished != nil {
		f.task.count(func(s *Stats) { s.Windows += p.windows })
		for _, trace := range p.traces {
			fmt.Fprintln(f.hooks.Trace, trace.String())
		}
		if f.hooks.Journal != nil {
			if err := f.hooks.Journal.Save(p.document, p.number, p.found); err != nil {
				return err
			}
		}
	}
	result.Append(p.found.Items)
	result.Candidates.Append(p.found.Candidates)
	result.Problems = append(result.Problems, p.found.Problems...)
	if result.Answers != nil {
		result.Answers.Add(p.found.Answers)
	}
	return nil
}
