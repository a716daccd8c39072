package gold

import (
	"errors"
	"fmt"
	"strings"

	"chatie-local/internal/eval/mentions"
	"chatie-local/record"
)

// check refuses labels that lack a part, and returns the mentions whose offsets do not hold their text.
func check(r *record.Record) (misplaced []*record.Mention, err error) {
	text := []rune(r.Text)
	for _, items := range []record.Items{r.Items, r.Candidates} {
		if err := checkNames(items); err != nil {
			return nil, err
		}
	}
	visit := func(m *record.Mention) {
		switch {
		case strings.TrimSpace(m.Text) == "":
			err = errors.New(`a label has no "text"`)
		case m.Offsets != nil && (!within(*m.Offsets, len(text)) || string(text[m.Start:m.End]) != m.Text):
			misplaced = append(misplaced, m)
		}
	}
	mentions.Visit(r.Items, visit)
	mentions.Visit(r.Candidates, visit)
	for _, part := range r.Reviewed {
		if !within(part, len(text)) {
			return nil, fmt.Errorf("the reviewed range %d-%d is not inside the text", part.Start, part.End)
		}
	}
	return misplaced, err
}

func within(o record.Offsets, length int) bool {
	return 0 <= o.Start && o.Start <= o.End && o.End <= length
}

func checkNames(items record.Items) error {
	for _, e := range items.Entities {
		if e.Type == "" {
			return errors.New(`an entity has no "type"`)
		}
	}
	for _, r := range items.Relations {
		if r.Predicate == "" {
			return errors.New(`a relation has no "predicate"`)
		}
	}
	for _, e := range items.Events {
		if e.Type == "" {
			return errors.New(`an event has no "type"`)
		}
		for _, a := range e.Arguments {
			if a.Role == "" {
				return errors.New(`an argument has no "role"`)
			}
		}
	}
	return nil
}

// checkOwn holds our own format to its promise about offsets.
func checkOwn(r *record.Record) error {
	misplaced, err := check(r)
	if err == nil && len(misplaced) > 0 {
		m := misplaced[0]
		return fmt.Errorf("a label's text is not at its offsets %d-%d; count code points from 0 with the end left out, or remove the offsets", m.Start, m.End)
	}
	return err
}

// checkPublished keeps the labels of a data set that its user cannot mend, without their wrong offsets.
func checkPublished(r *record.Record) error {
	misplaced, err := check(r)
	for _, m := range misplaced {
		m.Offsets = nil
	}
	if len(misplaced) > 0 {
		r.Problems = append(r.Problems, fmt.Sprintf("labels kept without their wrong offsets: %d", len(misplaced)))
	}
	return err
}
