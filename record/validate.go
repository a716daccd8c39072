package record

import (
	"fmt"
	"maps"
	"slices"
)

// Validate checks that all offsets lie in the text and select their mention's text.
// Its error names the field, and quotes nothing.
func (r *Record) Validate() error {
	text := indexText(r.Text)
	for i, part := range r.Reviewed {
		if err := text.checkRange(part); err != nil {
			return fmt.Errorf("reviewed[%d]: %w", i, err)
		}
	}
	if err := text.checkItems(r.Items); err != nil {
		return err
	}
	if err := text.checkItems(r.Candidates); err != nil {
		return fmt.Errorf("candidates.%w", err)
	}
	return nil
}

// indexedText finds a code point's byte in constant time.
type indexedText struct {
	text string
	// starts has the first byte of each code point, and then the text's length.
	starts []int
}

func indexText(text string) indexedText {
	starts := make([]int, 0, len(text)+1)
	for i := range text {
		starts = append(starts, i)
	}
	return indexedText{text, append(starts, len(text))}
}

func (t indexedText) checkItems(items Items) error {
	for i, entity := range items.Entities {
		if err := t.checkMention(&entity.Mention); err != nil {
			return fmt.Errorf("entities[%d]: %w", i, err)
		}
	}
	for i, relation := range items.Relations {
		if err := t.checkRelation(relation); err != nil {
			return fmt.Errorf("relations[%d].%w", i, err)
		}
	}
	for i, event := range items.Events {
		if err := t.checkMention(event.Trigger); err != nil {
			return fmt.Errorf("events[%d].trigger: %w", i, err)
		}
		for j, argument := range event.Arguments {
			if err := t.checkMention(&argument.Mention); err != nil {
				return fmt.Errorf("events[%d].arguments[%d]: %w", i, j, err)
			}
		}
	}
	return nil
}

func (t indexedText) checkRelation(relation Relation) error {
	if err := t.checkMention(&relation.Subject); err != nil {
		return fmt.Errorf("subject: %w", err)
	}
	if err := t.checkMention(&relation.Object); err != nil {
		return fmt.Errorf("object: %w", err)
	}
	for _, slot := range slices.Sorted(maps.Keys(relation.Qualifiers)) {
		if err := t.checkMention(new(relation.Qualifiers[slot])); err != nil {
			return fmt.Errorf("qualifiers.%s: %w", slot, err)
		}
	}
	return nil
}

func (t indexedText) checkMention(m *Mention) error {
	if m == nil || m.Offsets == nil {
		return nil
	}
	if err := t.checkRange(*m.Offsets); err != nil {
		return err
	}
	if t.text[t.starts[m.Start]:t.starts[m.End]] != m.Text {
		return fmt.Errorf("offsets %d to %d do not select the mention's text; %s", m.Start, m.End, offsetsHint)
	}
	return nil
}

const offsetsHint = "count code points from 0, with the end exclusive"

func (t indexedText) checkRange(o Offsets) error {
	if length := len(t.starts) - 1; o.Start < 0 || o.End < o.Start || o.End > length {
		return fmt.Errorf("offsets %d to %d are not a range of the text's %d characters; %s", o.Start, o.End, length, offsetsHint)
	}
	return nil
}
