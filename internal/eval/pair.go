package eval

import (
	"fmt"
	"strings"

	"chatie-local/internal/eval/fuzzy"
	"chatie-local/record"
)

// pair is a gold record with its prediction, which is empty if it is missing or failed.
type pair struct {
	gold      *record.Record
	predicted record.Record
}

func pairRecords(task record.Task, gold, predictions []record.Record) ([]pair, Coverage, error) {
	var coverage Coverage
	goldByID, err := indexByID("gold labels", gold)
	if err != nil {
		return nil, coverage, err
	}
	predictedByID, err := indexByID("predictions", predictions)
	if err != nil {
		return nil, coverage, err
	}
	var pairs []pair
	for i := range gold {
		p := pair{gold: &gold[i]}
		id := p.gold.ID
		if _, labelled := listFor(task, p.gold.Items); !labelled {
			coverage.Unlabelled = append(coverage.Unlabelled, id)
			continue
		}
		switch predicted := predictedByID[id]; {
		case predicted == nil:
			coverage.Missing = append(coverage.Missing, id)
		case predicted.Status == record.Failed:
			coverage.Failed = append(coverage.Failed, id)
			p.predicted.Answers = predicted.Answers
		case predicted.Text != p.gold.Text:
			return nil, coverage, fmt.Errorf("record %q has another text in the predictions than in the gold labels; extract from the gold file's own texts", id)
		default:
			if predicted.Status == record.Incomplete {
				coverage.Incomplete = append(coverage.Incomplete, id)
			}
			p.predicted = *predicted
		}
		pairs = append(pairs, p)
	}
	if len(pairs) == 0 {
		list, _ := listFor(task, record.Items{})
		return nil, coverage, fmt.Errorf("no gold record has a list of %s, which %s needs; check the task and the gold file", list, task)
	}
	for _, predicted := range predictions {
		if goldByID[predicted.ID] == nil {
			coverage.Extra = append(coverage.Extra, predicted.ID)
		}
	}
	coverage.Scored = len(pairs)
	return pairs, coverage, nil
}

func indexByID(side string, records []record.Record) (map[string]*record.Record, error) {
	index := make(map[string]*record.Record, len(records))
	for i := range records {
		id := records[i].ID
		if index[id] != nil {
			return nil, fmt.Errorf("the %s have the id %q twice; give each record its own", side, id)
		}
		index[id] = &records[i]
	}
	return index, nil
}

// listFor names the list that a task scores, and says whether items has it.
func listFor(task record.Task, items record.Items) (name string, present bool) {
	switch task {
	case record.NER:
		return "entities", items.Entities != nil
	case record.EE:
		return "events", items.Events != nil
	default:
		return "relations", items.Relations != nil
	}
}

func (c Coverage) notes() []string {
	var notes []string
	notes = appendNote(notes, "gold records with no prediction, counted as all missed", c.Missing)
	notes = appendNote(notes, "failed predictions, counted as all missed", c.Failed)
	notes = appendNote(notes, "incomplete predictions, scored as they are", c.Incomplete)
	notes = appendNote(notes, "gold records with no list for this task, not scored (an empty list means nothing to find)", c.Unlabelled)
	return appendNote(notes, "predictions with no gold record, not scored", c.Extra)
}

func goldNotes(pairs []pair) []string {
	var partly, faulty []string
	for _, p := range pairs {
		if p.gold.Reviewed != nil {
			partly = append(partly, p.gold.ID)
		}
		if len(p.gold.Problems) > 0 {
			faulty = append(faulty, p.gold.ID)
		}
	}
	notes := appendNote(nil, "gold records scored only inside their reviewed ranges", partly)
	return appendNote(notes, "gold records with problems of their own, such as wrong offsets", faulty)
}

// labelNotes catches one type under two names, which would otherwise look like a bad model.
func labelNotes(byType []Measure) []string {
	var goldOnly, predictedOnly, alike, notes []string
	spellings := map[string]string{}
	for _, m := range byType {
		plain := fuzzy.NewName(m.Name).String()
		if other, seen := spellings[plain]; seen {
			alike = append(alike, m.Name, other)
		}
		spellings[plain] = m.Name
		switch {
		case m.Predicted == 0:
			goldOnly = append(goldOnly, m.Name)
		case m.Gold == 0:
			predictedOnly = append(predictedOnly, m.Name)
		}
	}
	if len(goldOnly) > 0 {
		notes = appendNote(nil, "predicted types that the gold labels never use (if they go by other names there, use --rename)", predictedOnly)
	}
	return appendNote(notes, "types that differ only in case, spacing or punctuation, scored apart (--rename joins them)", alike)
}

// appendNote adds a count and the first few names, if there are any.
func appendNote(notes []string, what string, names []string) []string {
	const shown = 3
	if len(names) == 0 {
		return notes
	}
	var quoted []string
	for _, name := range names[:min(shown, len(names))] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > shown {
		quoted = append(quoted, "...")
	}
	return append(notes, fmt.Sprintf("%s: %d (%s)", what, len(names), strings.Join(quoted, ", ")))
}
