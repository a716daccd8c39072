package graph

import "chatie-local/record"

// Assertion is an item's assertion, or "" for a plain fact.
func Assertion(attributes record.Attributes) string {
	if attributes.PlainFact() {
		return ""
	}
	return attributes.Assertion()
}

// Entities finds a record's entities by their place.
type Entities map[record.Offsets][]*record.Entity

// IndexEntities indexes the entities that have offsets.
func IndexEntities(r *record.Record) Entities {
	index := make(Entities, len(r.Entities))
	for i := range r.Entities {
		if entity := &r.Entities[i]; entity.Offsets != nil {
			index[*entity.Offsets] = append(index[*entity.Offsets], entity)
		}
	}
	return index
}

// At returns the entity that a mention in a relation or an event stands for, or nil.
func (index Entities) At(m record.Mention) *record.Entity {
	if m.Offsets == nil {
		return nil
	}
	here := index[*m.Offsets]
	for _, entity := range here {
		if entity.Type == m.Type || m.Type == "" && len(here) == 1 {
			return entity
		}
	}
	return nil
}

// Assertion is that of a link between mentions: its own, or else that of an entity at one of its
// ends. A link to a finding that is absent, or somebody else's, is not a plain fact either.
func (index Entities) Assertion(own record.Attributes, ends ...record.Mention) string {
	if !own.PlainFact() {
		return Assertion(own)
	}
	for _, end := range ends {
		if end.Offsets == nil {
			continue
		}
		for _, entity := range index[*end.Offsets] {
			if !entity.Attributes.PlainFact() {
				return Assertion(entity.Attributes)
			}
		}
	}
	return ""
}

// Cover is the shortest range that holds those of the mentions that have offsets, or nil.
func Cover(mentions ...record.Mention) *record.Offsets {
	var cover *record.Offsets
	for _, m := range mentions {
		switch {
		case m.Offsets == nil:
		case cover == nil:
			cover = new(*m.Offsets)
		default:
			cover.Start, cover.End = min(cover.Start, m.Start), max(cover.End, m.End)
		}
	}
	return cover
}

// EventMentions lists an event's trigger, if it has one, and then its arguments.
func EventMentions(event record.Event) []record.Mention {
	var mentions []record.Mention
	if event.Trigger != nil {
		mentions = append(mentions, *event.Trigger)
	}
	for _, argument := range event.Arguments {
		mentions = append(mentions, argument.Mention)
	}
	return mentions
}
