package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/internal/eval"
	"chatie-local/internal/eval/gold"
	"chatie-local/internal/trainer"
	"chatie-local/internal/training"
	"chatie-local/record"
	"chatie-local/schema"
)

// comparison scores a model with and without its new adapter, on the documents that training did not see.
type comparison struct {
	// gold is the first of heldOut records.
	gold    []record.Record
	heldOut int
	untuned chatie.Request
	options chatie.Options
}

// newComparison reads all that scoring needs, so that a wrong flag shows before the training.
func newComparison(c *cli.Context, prepared *trainer.Prepared) (*comparison, error) {
	if c.Int("limit") < 0 {
		return nil, usagef("--limit cannot be negative")
	}
	options := modelOptions(c)
	if (chatie.Options{GPU: options.GPU}).Check() != nil {
		options.GPU = "" // PyTorch may train on a card that this build cannot use. The trainer checks the flag.
	}
	if err := options.Check(); err != nil {
		return nil, err
	}
	request, err := newRequest(c, prepared.Tuning.Task, "")
	if err != nil {
		return nil, err
	}
	if request.Schema, err = schema.Load(prepared.Path(training.SchemaFile)); err != nil {
		return nil, usagef("%w", err)
	}
	var heldOut []record.Record
	if info, err := os.Stat(prepared.Path(training.RecordsFile)); err != nil || info.Size() > 0 {
		if heldOut, err = gold.Load(prepared.Path(training.RecordsFile)); err != nil {
			return nil, err
		}
	}
	texts := map[string]bool{}
	for _, r := range heldOut {
		texts[r.Text] = true
	}
	request.Examples = slices.DeleteFunc(request.Examples, func(example record.Record) bool { return texts[example.Text] })
	request.Language = prepared.Tuning.Language
	scored := min(len(heldOut), cmp.Or(c.Int("limit"), len(heldOut)))
	if c.Bool("no-score") {
		scored = 0
	}
	return &comparison{heldOut[:scored], len(heldOut), request, options}, request.Check()
}

func (m *comparison) run(c *cli.Context, model, adapter string) error {
	if len(m.gold) == 0 {
		fmt.Fprintln(c.App.ErrWriter, "No validation record was scored, so nothing shows that tuning helped. Compare with 'eval' before you rely on the adapter.")
		return nil
	}
	fmt.Fprintf(c.App.ErrWriter, "Scoring on %d of the %d validation records. The untuned model has %s; the tuned one has none.\n", len(m.gold), m.heldOut, m.examples())
	before, err := m.score(c, "untuned", model, "", m.untuned)
	if err != nil {
		return err
	}
	after, err := m.score(c, "tuned", model, adapter, chatie.Request{Task: m.untuned.Task})
	if err != nil {
		return err
	}
	if err := eval.WriteTable(c.App.Writer, []eval.Result{before, after}); err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.App.Writer, "\n%s\n", verdict(before.Headline, after.Headline))
	return err
}

func (m *comparison) examples() string {
	switch {
	case len(m.untuned.Examples) > 0:
		return fmt.Sprintf("the %d records of --examples that are not held out", len(m.untuned.Examples))
	case len(m.untuned.Schema.Examples) > 0:
		return "only the schema's examples (--examples would give it yours)"
	}
	return "no examples (--examples would give it yours)"
}

func (m *comparison) score(c *cli.Context, name, model, adapter string, request chatie.Request) (_ eval.Result, err error) {
	options := m.options
	options.Adapter = adapter
	extractor, err := openModelWith(c, model, options)
	if err != nil {
		return eval.Result{}, err
	}
	defer func() { err = errors.Join(err, extractor.Close()) }()
	run := eval.Run{Name: name}
	if err := (trial{name, m.gold, map[string]chatie.Request{"": request}}).run(c, extractor, &run); err != nil {
		return eval.Result{}, err
	}
	return eval.Score(request.Task, m.gold, run, eval.Options{Schema: m.untuned.Schema})
}

func verdict(before, after eval.Measure) string {
	change := fmt.Sprintf("F1 went from %.1f to %.1f.", 100*before.F1, 100*after.F1)
	if before.F1Interval.Low <= after.F1Interval.High && after.F1Interval.Low <= before.F1Interval.High {
		change += " The two intervals overlap, so chance may explain it."
	}
	switch {
	case after.F1 > before.F1:
		return "Tuning made extraction better. " + change
	case after.F1 < before.F1:
		return "Tuning made extraction WORSE. " + change + " Do not use this adapter; docs/fine-tuning.md lists what to try."
	}
	return fmt.Sprintf("Tuning did not help. F1 stayed at %.1f.", 100*after.F1)
}
