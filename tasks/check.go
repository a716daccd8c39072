package tasks

import (
	"slices"

	"chatie-local/engine"
	"chatie-local/grammar"
)

// check asks one question about each candidate, on a branch of its own.
func (s *sentence) check(c engine.Conversation, list candidates) error {
	if s.lesson != nil {
		list = s.lesson.checksToShow(s, list)
		s.lesson.enter(checkLine)
		defer s.lesson.enter(stageTwoLine)
	}
	return c.Fork(len(list), func(i int, branch engine.Conversation) error {
		if candidate := list[i]; candidate.kind == relation || candidate.kind == event {
			return s.checkStatement(branch, candidate)
		}
		return s.checkSpan(branch, list[i])
	})
}

// checkSpan asks which label an entity or an argument has, if any.
func (s *sentence) checkSpan(c engine.Conversation, span *candidate) error {
	labels := s.names[entity]
	if span.kind == argument {
		labels = s.roles[span.event.claims[0].label]
	}
	options := append(slices.Clone(labels), s.none)
	odds, err := s.askCheck(c, span, s.phrase(span.places[0]), options, grammar.Choice(options...), func() string {
		for _, label := range labels {
			if s.gold.holds(s, span, label) != nil {
				return label
			}
		}
		return s.none
	})
	for i, label := range labels {
		claim := span.claim(label)
		claim.check, claim.stageOne = odds[i], s.stageOne[span.kind][label]
	}
	return err
}

// checkStatement asks whether the text states, denies, alleges or supposes a relation or an event, or does none of these.
func (s *sentence) checkStatement(c engine.Conversation, statement *candidate) error {
	claim := statement.claims[0]
	odds, err := s.askCheck(c, statement, s.words.claim+" "+s.statementOf(statement), stances, stanceShape, func() string {
		if label := s.gold.holds(s, statement, claim.label); label != nil {
			return label.stance()
		}
		return unrelated
	})
	claim.check, claim.stageOne = 1-odds[len(assertions)], s.stageOne[statement.kind][claim.label]
	statement.setAssertion(s.assertionOf(statement, assertions, odds))
	return err
}

func (s *sentence) askCheck(c engine.Conversation, about *candidate, text string, options []string, shape grammar.Shape, right func() string) ([]float64, error) {
	question := engine.Question{Text: text + ":", Shape: shape, WantsSketch: s.learns}
	answer, err := s.ask(c, question, func() string { return grammar.Quote(right()) })
	if err != nil {
		return make([]float64, len(options)), err
	}
	about.checked, about.unanswered, about.sketch = answer.Conforms, !answer.Conforms, answer.Sketch
	return answer.Odds(options), nil
}

// phrase quotes a place. Where its value stands more than once, the words around it say which is meant.
func (s *sentence) phrase(place grammar.Place) string {
	if place.Text > 0 || len(s.own.Find(s.own.At(place))) < 2 {
		return s.quote(place)
	}
	units, around := s.own.Units(0), place
	first := slices.IndexFunc(units, func(unit grammar.Place) bool { return unit.Start == place.Start })
	last := slices.IndexFunc(units, func(unit grammar.Place) bool { return unit.End == place.End })
	const widest = 4
	for width := 1; width <= widest && len(s.own.Find(s.own.At(around))) > 1; width++ {
		around.Start, around.End = units[max(0, first-width)].Start, units[min(len(units)-1, last+width)].End
	}
	return s.quote(place) + " " + s.words.inPhrase + " " + s.quote(around)
}

// statementOf puts a relation or an event into words, in quotes.
func (s *sentence) statementOf(c *candidate) string {
	label, first := c.best().label, s.reach.At(c.places[0])
	if c.kind == event {
		return grammar.Quote(label + ": " + first)
	}
	return grammar.Quote(fill(s.relationNamed(label), first, s.reach.At(c.places[1])))
}
