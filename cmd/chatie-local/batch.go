package main

import (
	"context"
	"iter"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/journal"
	"chatie-local/record"
)

// extraction is what does a batch's work: its task, or a coordinator of workers.
type extraction interface {
	ExtractAll(context.Context, iter.Seq[*document.Document], chatie.Hooks) iter.Seq2[*record.Record, error]
	Stats() chatie.Stats
}

// batch takes documents through a task to their destination.
type batch struct {
	inputs *document.Inputs
	task   *chatie.Task
	to     destination
	// journal is nil when the results go to a stream.
	journal *journal.Journal
	total   summary
}

// write does the work, and then gives the statistics and the summary.
func (b *batch) write(ctx context.Context, c *cli.Context, by extraction) error {
	var hooks chatie.Hooks
	if c.Bool("trace") {
		hooks.Trace = c.App.ErrWriter
	}
	if b.journal != nil {
		hooks.Journal = b.journal
		if err := b.journal.Start(b.task.Settings().Fingerprint); err != nil {
			return err
		}
	}
	err := b.to.write(c, func(yield func(*record.Record, error) bool) { b.extract(ctx, c, by, hooks, yield) })
	if err != nil {
		return err
	}
	if b.journal != nil {
		b.journal.Finish()
	}
	if err := writeStats(c.String("stats"), by.Stats()); err != nil {
		return err
	}
	return b.total.report(c.App.ErrWriter, by.Stats())
}

// extract ignores the progress bar's errors, which must not stop the work.
func (b *batch) extract(ctx context.Context, c *cli.Context, by extraction, hooks chatie.Hooks, yield func(*record.Record, error) bool) {
	bar := newBar(c, "Extracting", b.inputs.Bytes, progressbar.OptionShowBytes(true))
	defer func() { _ = bar.Clear() }()
	hooks.Progress = func(bytes int64) { _ = bar.Add64(bytes) }
	for result, err := range by.ExtractAll(ctx, b.inputs.Documents(ctx), hooks) {
		if err != nil {
			yield(nil, err)
			return
		}
		if b.total.add(result); b.journal != nil {
			b.journal.Written(result)
		} else {
			_ = bar.Clear() // The results may share its terminal.
		}
		if !yield(result, nil) {
			return
		}
	}
	if b.journal != nil {
		if err := b.journal.CheckNothingLost(); err != nil {
			yield(nil, err)
		}
	}
}
