package gold

import (
	"errors"
	"fmt"
	"strings"

	"chatie-local/internal/eval/mentions"
	"chatie-local/record"
)

// check refuses labels that lack a part or are not at their offsets.
func check(r *record.Record) error {
	for _, items := range []record.Items{r.Items, r.Candidates} {
		blank := false
		mentions.Visit(items, func(m *record.Mention) { blank = blank || strings.TrimSpace(m.Text) == "" })
		if blank {
			return errors.New(`a label has no "text"`)
		}
		if err := checkNames(items); err != nil {
			return err
		}
	}
	return r.Validate()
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

// checkPublished keeps the labels of a data set that its user cannot mend, without their wrong offsets.
func checkPublished(r *record.Record) error {
	text, misplaced := []rune(r.Text), 0
	mentions.Visit(r.Items, func(m *record.Mention) {
		if m.Offsets != nil && mentions.Excerpt(text, m.Start, m.End) != m.Text {
			m.Offsets = nil
			misplaced++
		}
	})
	if misplaced > 0 {
		r.Problems = append(r.Problems, fmt.Sprintf("labels kept without their wrong offsets: %d", misplaced))
	}
	return check(r)
}
