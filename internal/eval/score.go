// Package eval scores predictions against gold labels and reports the results. It runs no model.
package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"chatie-local/record"
	"chatie-local/schema"
)

// Run is what one model, with one strategy, found in the gold records' texts.
type Run struct {
	Name        string
	Predictions []record.Record
	Seconds     float64
}

// Options adapt scoring to a data set. The zero value is ready to use. Each applies to gold and predictions alike.
type Options struct {
	// Schema adds its own predicate synonyms to the built-in groups.
	Schema *schema.Schema
	// Rename maps a type, predicate or role to the name that it is scored under.
	Rename map[string]string
	// Inverse maps a predicate to the one that says the same with subject and object exchanged.
	Inverse map[string]string
	// IgnoreTypes (entity types, predicates, event types) and IgnoreRoles are left out, after renaming.
	IgnoreTypes []string
	IgnoreRoles []string
	FoldAccents bool
	// Seed fixes the bootstrap samples and the choice of error examples.
	Seed uint64
	// ErrorExamples is the most examples kept of each kind of error. Zero means DefaultErrorExamples.
	ErrorExamples int
}

const (
	// DefaultErrorExamples is enough to see a pattern and few enough to read.
	DefaultErrorExamples = 20
	// NoErrorExamples keeps the documents' text out of a result.
	NoErrorExamples = -1
)

// Score compares a run with gold labels. Records pair by id.
func Score(task record.Task, gold []record.Record, run Run, opts Options) (Result, error) {
	metrics, known := taskMetrics[task]
	if !known {
		return Result{}, fmt.Errorf("there is no task %q; use ner, re, ee or kg", task)
	}
	pairs, coverage, err := pairRecords(task, gold, run.Predictions)
	if err != nil {
		return Result{}, err
	}
	result := Result{Name: run.Name, Task: task, Seconds: run.Seconds, Records: coverage}
	result.ValidJSON, result.Conformance = answerRates(pairs)

	reader := newFactReader(opts)
	var overall []*tally
	var headline []comparison
	for i, m := range metrics {
		comparisons, err := m.compareAll(reader, pairs)
		if err != nil {
			return Result{}, err
		}
		if i == 0 {
			headline = comparisons
		} else if !m.appliesTo(comparisons) {
			continue
		}
		overall = append(overall, tallyOverall(m.name, comparisons))
	}
	byType, byComplexity := tallyByType(headline), tallyByComplexity(headline)
	bootstrap(slices.Concat(overall, byType, byComplexity), len(pairs), opts.Seed)

	result.Headline = overall[0].Measure
	result.Others, result.ByType, result.ByComplexity = measures(overall[1:]), measures(byType), measures(byComplexity)
	result.Errors = sortErrors(metrics[0], headline, opts)
	result.HeldBack, result.Curve, result.Calibration = judgeConfidence(headline, result.Headline.Gold)
	result.Notes = slices.Concat(coverage.notes(), goldNotes(pairs), reader.unusedOptions())
	if task != record.KG { // Open predicates are expected to differ, and may quote the text.
		result.Notes = append(result.Notes, labelNotes(result.ByType)...)
	}
	return result, nil
}

func answerRates(pairs []pair) (validJSON, conformance float64) {
	var sum record.Answers
	for _, p := range pairs {
		if answers := p.predicted.Answers; answers != nil {
			sum.Total += answers.Total
			sum.ValidJSON += answers.ValidJSON
			sum.Conforming += answers.Conforming
		}
	}
	if sum.Total == 0 {
		return 1, 1
	}
	return share(float64(sum.ValidJSON), sum.Total), share(float64(sum.Conforming), sum.Total)
}

func tallyOverall(name string, comparisons []comparison) *tally {
	overall := &tally{Measure: Measure{Name: name}}
	for i, c := range comparisons {
		overall.count(i, c.counts())
	}
	return overall
}

// tallyByType puts the commonest type first.
func tallyByType(comparisons []comparison) []*tally {
	var groups tallies
	for i, c := range comparisons {
		for _, f := range c.gold {
			groups.named(f.label.String()).count(i, Counts{Gold: 1})
		}
		for _, f := range c.kept() {
			groups.named(f.label.String()).count(i, Counts{Predicted: 1, Correct: f.credit})
		}
	}
	slices.SortFunc(groups.list, func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.Gold, a.Gold), cmp.Compare(a.Name, b.Name))
	})
	return groups.list
}

// tallyByComplexity puts the class with the smallest record first.
func tallyByComplexity(comparisons []comparison) []*tally {
	var groups tallies
	smallest := map[string]int{}
	for i, c := range comparisons {
		class := cmp.Or(c.record.Complexity, sizeClass(len(c.gold)))
		groups.named(class).count(i, c.counts())
		if size, seen := smallest[class]; !seen || len(c.gold) < size {
			smallest[class] = len(c.gold)
		}
	}
	slices.SortFunc(groups.list, func(a, b *tally) int {
		return cmp.Or(cmp.Compare(smallest[a.Name], smallest[b.Name]), cmp.Compare(a.Name, b.Name))
	})
	return groups.list
}

func sizeClass(items int) string {
	switch {
	case items >= 10:
		return "10+"
	case items >= 5:
		return "5-9"
	}
	return strconv.Itoa(items)
}
