package tasks

import (
	"fmt"
	"slices"

	"chatie-local/engine"
	"chatie-local/grammar"
)

var ner = task{
	kinds:    []kind{entity},
	instruct: (*part).instructEntities,
	propose: func(s *sentence, c engine.Conversation) error {
		if err := s.proposeEntities(c); err != nil {
			return err
		}
		return s.check(c, s.candidates)
	},
}

func (p *part) instructEntities() []string {
	return []string{p.listLabels(entity), fmt.Sprintf(p.words.entityLines, p.words.stageOne[p.Wording][entity], grammar.Quote(p.none))}
}

func (s *sentence) proposeEntities(c engine.Conversation) error {
	if s.lesson != nil && !s.gold.has[entity] {
		return nil
	}
	types, lists, err := twoStages(s, c, entity, func(c engine.Conversation, label string) ([]engine.Value, error) {
		return s.askList(c, label, grammar.Span(s.own), func() []string { return s.gold.values(s, entity, label) })
	})
	for i, list := range lists {
		for _, value := range list {
			s.addEntity(types[i], value, newProposal(value))
		}
	}
	s.dropNestedRepeats()
	s.spot(&s.candidates, entity)
	return err
}

// addEntity proposes every mention of a value.
func (s *sentence) addEntity(label string, value engine.Value, made *proposal) {
	for _, place := range s.find(s.own, value) {
		s.candidates.span(entity, place).propose(label, made)
	}
}

// dropNestedRepeats forgets "Texas" inside "University of Texas" when "Texas" also stands by itself, which is the one that was meant.
func (s *sentence) dropNestedRepeats() {
	entities := s.candidates.of(entity)
	nested := func(place grammar.Place) bool {
		return slices.ContainsFunc(entities, func(other *candidate) bool { return other.places[0] != place && other.places[0].Contains(place) })
	}
	s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool {
		return c.kind == entity && nested(c.places[0]) &&
			slices.ContainsFunc(s.own.Find(s.own.At(c.places[0])), func(place grammar.Place) bool { return !nested(place) })
	})
}
