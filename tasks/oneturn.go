package tasks

import (
	"slices"
	"strings"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/record"
)

// form is how a one-turn answer writes one kind of item: as a list under key, of objects with these fields.
type form struct {
	key    string
	fields []string
}

var forms = map[kind]form{
	entity:   {"entities", []string{"name", "type"}},
	relation: {"triples", []string{"subject", "predicate", "object"}},
	event:    {"events", []string{"type", "trigger", "arguments"}},
	argument: {"arguments", []string{"role", "text"}},
}

// fieldsOf adds the assertion to the article's forms under the Single strategy alone, so that the others stay comparable with it.
func (p *part) fieldsOf(k kind) []string {
	if p.Strategy == Single && (k == relation || k == event) {
		return append(slices.Clone(forms[k].fields), record.Assertion)
	}
	return forms[k].fields
}

func (p *part) writeItem(k kind, values ...string) string {
	var members []string
	for i, field := range p.fieldsOf(k) {
		members = append(members, grammar.Quote(field)+":"+values[i])
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (p *part) writeAnswer(items func(kind) []string) string {
	var lists []string
	for _, k := range p.task.kinds {
		lists = append(lists, grammar.Quote(forms[k].key)+":"+array(distinct(items(k))...))
	}
	return "{" + strings.Join(lists, ",") + "}"
}

func (p *part) instructOneTurn() (paragraphs []string) {
	if p.Strategy != Naive {
		for _, k := range p.task.kinds {
			paragraphs = append(paragraphs, p.listLabels(k))
		}
	}
	const blank = `"..."`
	return append(paragraphs, p.words.oneTurn+"\n"+p.writeAnswer(func(k kind) []string {
		third := blank
		if k == event {
			third = array(p.writeItem(argument, blank, blank))
		}
		return []string{p.writeItem(k, blank, blank, third, grammar.Quote(strings.Join(assertions, "|")))}
	}))
}

func (s *sentence) oneTurnShape() grammar.Shape {
	span, stance := grammar.Span(s.own), grammar.Choice(assertions...)
	list := func(k kind, shapes ...grammar.Shape) grammar.Shape {
		var fields []grammar.Field
		for i, key := range s.fieldsOf(k) {
			fields = append(fields, grammar.Field{Key: key, Shape: shapes[i]})
		}
		return grammar.List(grammar.Object(fields...), maxItems)
	}
	roles := []string{s.none} // So that there is a choice even if no event has a role.
	for _, name := range s.names[event] {
		roles = append(roles, s.roles[name]...)
	}
	lists := map[kind]grammar.Shape{
		entity:   list(entity, span, s.choices[entity]),
		relation: list(relation, span, s.predicateShape(), span, stance),
		event:    list(event, s.choices[event], span, list(argument, grammar.Choice(roles...), span), stance),
	}
	var fields []grammar.Field
	for _, k := range s.task.kinds {
		fields = append(fields, grammar.Field{Key: forms[k].key, Shape: lists[k]})
	}
	return grammar.Object(fields...)
}

// proposeInOneTurn asks for everything at once, and checks nothing.
func (s *sentence) proposeInOneTurn(c engine.Conversation) error {
	answer, err := s.ask(c, engine.Question{Shape: s.oneTurnShape()}, func() string { return s.writeAnswer(s.goldItems) })
	if err != nil {
		return err
	}
	s.reportLimit(answer)
	for _, k := range s.task.kinds {
		for _, item := range answer.Field(forms[k].key).Items() {
			if added := s.addItem(k, item); added != nil && s.Strategy == Single {
				added.setAssertion(item.Field(record.Assertion).Text())
			}
		}
	}
	s.dropNestedRepeats()
	return nil
}

// addItem returns the relation or event that it added.
func (s *sentence) addItem(k kind, item engine.Value) *candidate {
	made, label := newProposal(item), item.Field
	if k == entity {
		s.addEntity(label("type").Text(), label("name"), made)
		return nil
	}
	if k == relation {
		return s.addTriple(label("subject"), label("predicate").Text(), label("object"), made)
	}
	made.probability, made.fit = label("type").Probability()*label("trigger").Probability(), label("trigger").Fit()
	added := s.addEvent(&s.candidates, label("type").Text(), label("trigger"), made)
	var arguments candidates
	for _, pair := range label("arguments").Items() {
		if role := pair.Field("role").Text(); added != nil && slices.Contains(s.roles[label("type").Text()], role) {
			s.addArgument(&arguments, added, role, pair.Field("text"), newProposal(pair))
		}
	}
	s.candidates = append(s.candidates, arguments...)
	return added
}

func (s *sentence) goldItems(k kind) (items []string) {
	for _, label := range s.gold.of(k) {
		name, first, stance := grammar.Quote(label.name), s.quote(label.places[0]), grammar.Quote(label.stance())
		switch k {
		case entity:
			items = append(items, s.writeItem(k, first, name))
		case relation:
			items = append(items, s.writeItem(k, first, name, s.quote(label.places[1]), stance))
		default:
			var arguments []string
			for _, value := range label.details {
				arguments = append(arguments, s.writeItem(argument, grammar.Quote(value.name), s.quote(value.places[0])))
			}
			items = append(items, s.writeItem(k, name, first, array(distinct(arguments)...), stance))
		}
	}
	return items
}
