package record

import (
	"fmt"
	"maps"
	"slices"
)

// eachMention visits the mentions of all items and candidates. It stops at an error, and adds the field's path to it.
func (r *Record) eachMention(visit func(*Mention) error) error {
	if err := r.visitMentions(visit); err != nil {
		return err
	}
	if err := r.Candidates.visitMentions(visit); err != nil {
		return fmt.Errorf("candidates.%w", err)
	}
	return nil
}

func (items Items) visitMentions(visit func(*Mention) error) error {
	for i := range items.Entities {
		if err := visit(&items.Entities[i].Mention); err != nil {
			return fmt.Errorf("entities[%d]: %w", i, err)
		}
	}
	for i := range items.Relations {
		if err := items.Relations[i].visitMentions(visit); err != nil {
			return fmt.Errorf("relations[%d].%w", i, err)
		}
	}
	for i := range items.Events {
		if err := items.Events[i].visitMentions(visit); err != nil {
			return fmt.Errorf("events[%d].%w", i, err)
		}
	}
	return nil
}

func (r *Relation) visitMentions(visit func(*Mention) error) error {
	if err := visit(&r.Subject); err != nil {
		return fmt.Errorf("subject: %w", err)
	}
	if err := visit(&r.Object); err != nil {
		return fmt.Errorf("object: %w", err)
	}
	if len(r.Qualifiers) == 0 {
		return nil
	}
	for _, slot := range slices.Sorted(maps.Keys(r.Qualifiers)) {
		value := r.Qualifiers[slot]
		if err := visit(&value); err != nil {
			return fmt.Errorf("qualifiers[%q]: %w", slot, err)
		}
		if value != r.Qualifiers[slot] { // A visit that only reads must be safe beside other readers.
			r.Qualifiers[slot] = value
		}
	}
	return nil
}

func (e *Event) visitMentions(visit func(*Mention) error) error {
	if e.Trigger != nil {
		if err := visit(e.Trigger); err != nil {
			return fmt.Errorf("trigger: %w", err)
		}
	}
	for i := range e.Arguments {
		if err := visit(&e.Arguments[i].Mention); err != nil {
			return fmt.Errorf("arguments[%d]: %w", i, err)
		}
	}
	return nil
}
