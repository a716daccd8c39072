package export

import (
	"cmp"
	"regexp"
	"slices"

	"chatie-local/internal/graph"
	"chatie-local/record"
)

// annotation is a record as annotation tools see it: labelled spans, and arrows between them.
type annotation struct {
	spans  []span
	arrows []arrow
}

type spanKind int

const (
	entitySpan spanKind = iota
	// triggerSpan stands for an event.
	triggerSpan
	// anchorSpan stands for an event with no trigger, and lies on its first argument.
	anchorSpan
)

type span struct {
	record.Offsets
	kind       spanKind
	label      string
	confidence float64
	attributes record.Attributes
}

// arrow is a relation or, if role is set, leads from an event to an argument. Its ends index spans.
type arrow struct {
	from, to   int
	role       bool
	label      string
	confidence float64
	// attributes are only ever read, from files made elsewhere.
	attributes record.Attributes
}

// untypedLabel is for the ends of arrows that have no type. They do not read back as entities.
const untypedLabel = "Untyped"

// These tools give an arrow no attributes, so its label carries the assertion, where it cannot be missed.
var assertedLabel = regexp.MustCompile(`(?s)^(.*) \[assertion: (.+)\]$`)

func withAssertion(predicate, assertion string) string {
	if assertion == "" {
		return predicate
	}
	return predicate + " [assertion: " + assertion + "]"
}

// placed reports whether a mention selects some of a text of this many code points.
func placed(m record.Mention, length int) bool {
	return m.Offsets != nil && 0 <= m.Start && m.Start < m.End && m.End <= length
}

// annotator builds the annotation of one record.
type annotator struct {
	annotation
	// fits tells whether the format can hold a mention.
	fits    func(record.Mention) bool
	losses  Losses
	spansAt map[record.Offsets][]int
}

func annotate(r *record.Record, fits func(record.Mention) bool, losses Losses) annotation {
	a := annotator{fits: fits, losses: losses, spansAt: map[record.Offsets][]int{}}
	for _, entity := range r.Entities {
		if fits(entity.Mention) {
			a.addEntity(entity)
		} else {
			losses.add(lostUnplaced, 1)
		}
	}
	for _, relation := range r.Relations {
		a.addRelation(relation)
	}
	for _, event := range r.Events {
		a.addEvent(event)
	}
	return a.annotation
}

func (a *annotator) addEntity(e record.Entity) int {
	a.spansAt[*e.Offsets] = append(a.spansAt[*e.Offsets], len(a.spans))
	a.spans = append(a.spans, span{*e.Offsets, entitySpan, cmp.Or(e.Type, untypedLabel), e.Confidence, e.Attributes})
	return len(a.spans) - 1
}

// end finds or makes the span at one end of an arrow.
func (a *annotator) end(m record.Mention) int {
	for _, i := range a.spansAt[*m.Offsets] {
		if m.Type == "" || m.Type == a.spans[i].label {
			return i
		}
	}
	return a.addEntity(record.Entity{Mention: m})
}

func (a *annotator) addRelation(r record.Relation) {
	if !a.fits(r.Subject) || !a.fits(r.Object) {
		a.losses.add(lostUnplaced, 1)
		return
	}
	a.losses.add(lostQualifiers, len(r.Qualifiers))
	a.losses.add("attributes of relations, besides the assertion", besidesAssertion(r.Attributes))
	label := withAssertion(r.Predicate, graph.Assertion(r.Attributes))
	a.arrows = append(a.arrows, arrow{from: a.end(r.Subject), to: a.end(r.Object), label: label, confidence: r.Confidence})
}

func (a *annotator) addEvent(e record.Event) {
	mentions := graph.EventMentions(e)
	first := slices.IndexFunc(mentions, a.fits)
	if first < 0 {
		a.losses.add(lostUnplaced, 1)
		return
	}
	kind := anchorSpan
	if e.Trigger != nil && first == 0 {
		kind = triggerSpan
	} else if e.Trigger != nil {
		a.losses.add(lostUnplaced, 1)
	}
	event := len(a.spans)
	a.spans = append(a.spans, span{*mentions[first].Offsets, kind, e.Type, e.Confidence, e.Attributes})
	for _, argument := range e.Arguments {
		if a.fits(argument.Mention) {
			a.arrows = append(a.arrows, arrow{from: event, to: a.end(argument.Mention), role: true, label: argument.Role, confidence: argument.Confidence})
		} else {
			a.losses.add(lostUnplaced, 1)
		}
	}
}

// lists says which kinds of item were looked for, so that "none found" survives a round trip.
type lists struct {
	Entities  bool `json:"entities"`
	Relations bool `json:"relations"`
	Events    bool `json:"events"`
}

func listsOf(r *record.Record) *lists {
	return &lists{r.Entities != nil, r.Relations != nil, r.Events != nil}
}

// items reads an annotation back as labels, with no confidences. All spans must lie in text.
// For a document that no export wrote, looked is nil.
func (a annotation) items(text []rune, looked *lists) record.Items {
	mention := func(i int) record.Mention {
		s := a.spans[i]
		m := record.Mention{Text: string(text[s.Start:s.End]), Offsets: new(s.Offsets)}
		if s.kind == entitySpan && s.label != untypedLabel {
			m.Type = s.label
		}
		return m
	}
	looked = cmp.Or(looked, &lists{Entities: true})
	items := record.Items{
		Entities: emptyIf[record.Entity](looked.Entities), Relations: emptyIf[record.Relation](looked.Relations), Events: emptyIf[record.Event](looked.Events),
	}
	arguments, linked := map[int][]record.Argument{}, map[int]bool{}
	for _, link := range a.arrows {
		linked[link.from], linked[link.to] = true, true
		if link.role {
			arguments[link.from] = append(arguments[link.from], record.Argument{Role: link.label, Mention: mention(link.to)})
			continue
		}
		relation := record.Relation{Subject: mention(link.from), Predicate: link.label, Object: mention(link.to), Attributes: link.attributes}
		if match := assertedLabel.FindStringSubmatch(link.label); match != nil {
			relation.Predicate, relation.Attributes = match[1], withOption(link.attributes, record.Assertion, match[2])
		}
		items.Relations = append(items.Relations, relation)
	}
	for i, s := range a.spans {
		switch {
		case s.kind != entitySpan:
			event := record.Event{Type: s.label, Arguments: append([]record.Argument{}, arguments[i]...), Attributes: s.attributes}
			if s.kind == triggerSpan {
				event.Trigger = new(mention(i))
			}
			items.Events = append(items.Events, event)
		case s.label != untypedLabel && (looked.Entities || !linked[i] || s.attributes != nil):
			items.Entities = append(items.Entities, record.Entity{Mention: mention(i), Attributes: s.attributes})
		}
	}
	return items
}

func emptyIf[T any](applies bool) []T {
	if applies {
		return []T{}
	}
	return nil
}

// shareLists is for annotations made elsewhere. If some documents have relations or events, the others were found to have none.
func shareLists(records []record.Record) {
	relations := slices.ContainsFunc(records, func(r record.Record) bool { return r.Relations != nil })
	events := slices.ContainsFunc(records, func(r record.Record) bool { return r.Events != nil })
	for i := range records {
		if records[i].Relations == nil {
			records[i].Relations = emptyIf[record.Relation](relations)
		}
		if records[i].Events == nil {
			records[i].Events = emptyIf[record.Event](events)
		}
	}
}

func withOption(attributes record.Attributes, name, option string) record.Attributes {
	if attributes == nil {
		attributes = record.Attributes{}
	}
	attributes[name] = option
	return attributes
}

// labelSets gathers the names in use, by group, for a tool's configuration.
type labelSets map[string]map[string]bool

func (l labelSets) add(group, label string) {
	if l[group] == nil {
		l[group] = map[string]bool{}
	}
	l[group][label] = true
}
