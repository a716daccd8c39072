package tasks

import (
	"slices"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/record"
	"chatie-local/schema"
)

// describe asks the chained questions about each candidate that will be reported: its attributes, and a
// relation's qualifiers and unknown types. Held-back candidates get them too, since a reviewer may accept one.
func (s *sentence) describe(c engine.Conversation) error {
	// A question returns what to do with its answer, which is done once all are back.
	var questions []func(engine.Conversation) (func(), error)
	for _, item := range s.candidates {
		if item.kind == argument || !s.reports(item) {
			continue
		}
		label := item.best().label
		for _, attribute := range s.schema.Attributes {
			if slices.Contains(attribute.AppliesTo, label) {
				questions = append(questions, func(c engine.Conversation) (func(), error) { return s.askAttribute(c, item, attribute) })
			}
		}
		if item.kind != relation {
			continue
		}
		known := s.relationNamed(label)
		for _, qualifier := range known.Qualifiers {
			questions = append(questions, func(c engine.Conversation) (func(), error) { return s.askQualifier(c, item, qualifier) })
		}
		item.types = [2]string{known.SubjectType, known.ObjectType}
		for side := range item.types {
			if item.types[side] == "" && s.asksTypes() {
				questions = append(questions, func(c engine.Conversation) (func(), error) { return s.askType(c, item, side) })
			}
		}
	}
	effects := make([]func(), len(questions))
	err := c.Fork(len(questions), func(i int, branch engine.Conversation) (err error) {
		effects[i], err = questions[i](branch)
		return err
	})
	for _, effect := range effects {
		if effect != nil {
			effect()
		}
	}
	return err
}

func (s *sentence) askAttribute(c engine.Conversation, item *candidate, attribute schema.Attribute) (func(), error) {
	about := s.phrase(item.places[0])
	if item.kind != entity {
		about = s.statementOf(item)
	}
	options := namesOf(attribute.Options, func(l schema.Label) schema.Label { return l })
	question := engine.Question{Text: attribute.Name + " of " + about + ":", Shape: grammar.Choice(options...)}
	answer, err := s.ask(c, question, func() string {
		if label := s.gold.holds(s, item, item.best().label); label != nil && slices.Contains(options, label.attributes[attribute.Name]) {
			return grammar.Quote(label.attributes[attribute.Name])
		}
		return "" // An example that does not give the attribute does not teach it.
	})
	if err != nil || !answer.Conforms {
		return func() { item.unanswered = true }, err
	}
	chosen := answer.Text()
	if attribute.Name == record.Assertion {
		chosen = s.assertionOf(item, options, answer.Odds(options))
	}
	return func() {
		if item.attributes == nil {
			item.attributes = record.Attributes{}
		}
		item.attributes[attribute.Name] = chosen
	}, nil
}

func (s *sentence) askQualifier(c engine.Conversation, item *candidate, qualifier schema.Qualifier) (func(), error) {
	question := engine.Question{Text: qualifier.Name + " of " + s.statementOf(item) + ":", Shape: grammar.List(grammar.Span(s.own), 1)}
	answer, err := s.ask(c, question, func() string {
		if label := s.gold.holds(s, item, item.best().label); label != nil {
			for _, detail := range label.details {
				if detail.name == qualifier.Name {
					return array(s.quote(detail.places[0]))
				}
			}
		}
		return array()
	})
	if err != nil || len(answer.Items()) == 0 {
		return nil, err
	}
	value := answer.Items()[0]
	places := slices.DeleteFunc(s.find(s.own, value), func(place grammar.Place) bool { return slices.Contains(item.places, place) })
	// A qualifier has no confidence of its own to show, so one that the model was forced into is no answer.
	if len(places) == 0 || newProposal(value).strength() < defaultThreshold {
		return nil, nil
	}
	return func() {
		if item.qualifiers == nil {
			item.qualifiers = map[string]record.Mention{}
		}
		item.qualifiers[qualifier.Name] = s.mention(nearest(places, item.places[1]), qualifier.Type)
	}, nil
}

// asksTypes reports whether relations leave the type of a subject or object to the model.
func (p *part) asksTypes() bool {
	return p.Task == record.RE && p.Strategy == ChatIE && len(p.names[entity]) > 0 &&
		slices.ContainsFunc(p.schema.Relations, func(r schema.Relation) bool { return r.SubjectType == "" || r.ObjectType == "" })
}

func (s *sentence) askType(c engine.Conversation, item *candidate, side int) (func(), error) {
	answer, err := s.ask(c, engine.Question{Text: s.phrase(item.places[side]) + ":", Shape: s.choices[entity]}, func() string { return s.endType(item.places[side]) })
	if err != nil {
		return nil, err
	}
	return func() { item.types[side] = answer.Text() }, nil
}
