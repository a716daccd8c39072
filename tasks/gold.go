package tasks

import (
	"cmp"
	"slices"
	"strings"

	"chatie-local/grammar"
	"chatie-local/record"
)

// labels are an example's right answers within one sentence.
type labels struct {
	byKind map[kind][]*label
	// has says which kinds can be taught, and complete which of them the example labels in full.
	has, complete map[kind]bool
	// unplaced counts the items of the example that may belong to this sentence but are not spans of it.
	unplaced int
	// untyped says that the subject or object of a relation has no type. Only a Teacher sets it.
	untyped bool
}

// label is one right item.
type label struct {
	name   string
	places []grammar.Place
	// details are an event's arguments or a relation's qualifiers.
	details    []*label
	attributes record.Attributes
}

func (l *label) stance() string {
	if assertion := l.attributes[record.Assertion]; slices.Contains(assertions, assertion) {
		return assertion
	}
	return stated
}

func (g *labels) of(k kind) []*label { return g.byKind[k] }

// values are the right items of a Stage II list.
func (g *labels) values(s *sentence, k kind, name string) (values []string) {
	for _, l := range g.of(k) {
		if l.name == name && k == relation {
			values = append(values, array(s.quote(l.places[0]), s.quote(l.places[1])))
		} else if l.name == name {
			values = append(values, s.quote(l.places[0]))
		}
	}
	return values
}

// arguments are the right [role, value] pairs of an event.
func (g *labels) arguments(s *sentence, of *candidate) (pairs []string) {
	for _, l := range g.of(event) {
		if l.name == of.claims[0].label && s.sameValues(l.places, of.places) {
			for _, value := range l.details {
				pairs = append(pairs, array(grammar.Quote(value.name), s.quote(value.places[0])))
			}
		}
	}
	return pairs
}

// holds returns the right item that a candidate is under a label, or nil. Annotators seldom agree on an
// event's trigger, so any event of the type counts, the one with the same trigger first.
func (g *labels) holds(s *sentence, c *candidate, name string) (held *label) {
	right := g.of(c.kind)
	if c.kind == argument {
		for _, l := range g.of(event) {
			if l.name == c.event.claims[0].label {
				right = append(right, l.details...)
			}
		}
	}
	for _, l := range right {
		switch {
		case l.name != name:
		case slices.Equal(l.places, c.places):
			return l
		case c.kind == event || c.kind != entity && s.sameValues(l.places, c.places):
			held = l
		}
	}
	return held
}

func (s *sentence) sameValues(a, b []grammar.Place) bool {
	return slices.EqualFunc(a, b, func(x, y grammar.Place) bool { return s.reach.At(x) == s.reach.At(y) })
}

// place finds an example's labels in the sentence, leaving out those of other parts of the schema.
func (s *sentence) place(example *record.Record) {
	s.gold = &labels{byKind: map[kind][]*label{}, has: map[kind]bool{}, complete: map[kind]bool{
		entity: example.Entities != nil, relation: example.Relations != nil, event: example.Events != nil,
	}}
	for _, e := range example.Entities {
		s.placeEntity(e.Mention, e.Attributes)
	}
	for _, r := range example.Relations {
		s.placeRelation(r, example.Entities == nil)
	}
	for _, e := range example.Events {
		s.placeEvent(e)
	}
	for _, k := range []kind{entity, relation, event} {
		s.gold.has[k] = s.gold.complete[k] || len(s.gold.of(k)) > 0
		slices.SortStableFunc(s.gold.byKind[k], func(a, b *label) int {
			return cmp.Or(a.places[0].Start-b.places[0].Start, a.places[len(a.places)-1].Start-b.places[len(b.places)-1].Start)
		})
	}
}

func (s *sentence) placeEntity(mention record.Mention, attributes record.Attributes) {
	for _, place := range s.locate(mention) {
		if place.Text == 0 && slices.Contains(s.names[entity], mention.Type) {
			s.gold.byKind[entity] = append(s.gold.byKind[entity], &label{name: mention.Type, places: []grammar.Place{place}, attributes: attributes})
		}
	}
}

// placeRelation can also take the relation's ends for entities, in an example that labels none.
func (s *sentence) placeRelation(r record.Relation, endsAreEntities bool) {
	name := s.predicate(r.Predicate)
	if len(s.names[relation]) > 0 && !slices.Contains(s.names[relation], name) || !slices.Contains(s.task.kinds, relation) {
		return
	}
	places := closestPair(s.locate(r.Subject), s.locate(r.Object))
	if places == nil {
		return
	}
	placed := &label{name: name, places: places, attributes: r.Attributes}
	for _, qualifier := range s.relationNamed(name).Qualifiers {
		if value, given := r.Qualifiers[qualifier.Name]; given {
			s.placeDetail(placed, qualifier.Name, value)
		}
	}
	s.gold.byKind[relation] = append(s.gold.byKind[relation], placed)
	if endsAreEntities {
		r.Subject.Type, r.Object.Type = cmp.Or(r.Subject.Type, s.relationNamed(name).SubjectType), cmp.Or(r.Object.Type, s.relationNamed(name).ObjectType)
		s.placeEntity(r.Subject, nil)
		s.placeEntity(r.Object, nil)
	}
}

// placeEvent lets the first argument stand in for a trigger that the example does not give.
func (s *sentence) placeEvent(e record.Event) {
	if e.Trigger == nil && len(e.Arguments) > 0 {
		e.Trigger = &e.Arguments[0].Mention
	}
	if e.Trigger == nil || !slices.Contains(s.names[event], e.Type) {
		return
	}
	triggers := s.locate(*e.Trigger)
	if len(triggers) == 0 || triggers[0].Text > 0 {
		return
	}
	placed := &label{name: e.Type, places: triggers[:1], attributes: e.Attributes}
	for _, value := range e.Arguments {
		if slices.Contains(s.roles[e.Type], value.Role) {
			s.placeDetail(placed, value.Role, value.Mention)
		}
	}
	slices.SortStableFunc(placed.details, func(a, b *label) int {
		return cmp.Or(a.places[0].Start-b.places[0].Start, b.places[0].End-a.places[0].End)
	})
	s.gold.byKind[event] = append(s.gold.byKind[event], placed)
}

func (s *sentence) placeDetail(of *label, name string, value record.Mention) {
	if places := s.locate(value); len(places) > 0 {
		of.details = append(of.details, &label{name: name, places: []grammar.Place{nearest(places, of.places[0])}})
	}
}

// locate finds a mention by its offsets or, if it has none, wherever its text stands.
func (s *sentence) locate(mention record.Mention) []grammar.Place {
	if mention.Offsets == nil {
		return s.locateText(mention.Value())
	}
	for i, window := range s.windows {
		if start, end, inside := window.Locate(*mention.Offsets); inside {
			labelled := grammar.Place{Text: i, Start: start, End: end}
			places := slices.DeleteFunc(s.reach.Find(strings.TrimSpace(s.reach.At(labelled))), func(p grammar.Place) bool { return !labelled.Contains(p) })
			if len(places) == 0 {
				s.gold.unplaced++
			}
			return places
		}
	}
	return nil
}

// locateText also reads a name as knowledge bases write it: in quotes, with underscores, or in another letter case.
func (s *sentence) locateText(value string) []grammar.Place {
	plain := strings.ToLower(strings.ReplaceAll(strings.Trim(value, `" `), "_", " "))
	for _, window := range s.windows {
		if strings.Contains(window.Text, value) { // Most labels of a long example are elsewhere, and this is quicker than Find.
			if places := s.reach.Find(value); len(places) > 0 {
				return places
			}
		}
	}
	for text, words := range s.wordsOf() {
		for _, first := range words {
			rest := s.windows[text].Text[first.place.Start:]
			if strings.HasPrefix(plain, first.lower) && len(rest) >= len(plain) && strings.EqualFold(rest[:len(plain)], plain) {
				if places := s.reach.Find(rest[:len(plain)]); len(places) > 0 {
					return places
				}
			}
		}
	}
	s.gold.unplaced++
	return nil
}

func (g *labels) allArguments() (arguments []*label) {
	for _, l := range g.of(event) {
		arguments = append(arguments, l.details...)
	}
	return arguments
}
