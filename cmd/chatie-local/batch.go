package main

import (
	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/journal"
	"chatie-local/record"
)

// batch takes documents through a task to their destination.
type batch struct {
	inputs *document.Inputs
	task   *chatie.Task
	to     destination
	// journal is nil when the results go to a stream.
	journal *journal.Journal
	total   summary
}

func (b *batch) write(c *cli.Context) error {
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
	err := b.to.write(c, func(yield func(*record.Record, error) bool) { b.extract(c, hooks, yield) })
	if err == nil && b.journal != nil {
		b.journal.Finish()
	}
	return err
}

// extract ignores the progress bar's errors, which must not stop the work.
func (b *batch) extract(c *cli.Context, hooks chatie.Hooks, yield func(*record.Record, error) bool) {
	bar := newBar(c, "Extracting", b.inputs.Bytes, progressbar.OptionShowBytes(true))
	defer func() { _ = bar.Clear() }()
	hooks.Progress = func(bytes int64) { _ = bar.Add64(bytes) }
	for result, err := range b.task.ExtractAll(c.Context, b.inputs.Documents(c.Context), hooks) {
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
