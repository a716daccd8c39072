package tasks

import (
	"fmt"
	"slices"

	"chatie-local/engine"
	"chatie-local/grammar"
)

var ee = task{
	kinds:       []kind{event},
	usesContext: true,
	instruct: func(p *part) []string {
		lines := fmt.Sprintf(p.words.eventLines, p.words.stageOne[p.Wording][event], grammar.Quote(p.none))
		return []string{p.listLabels(event), lines, p.words.claimLines}
	},
	propose: func(s *sentence, c engine.Conversation) error {
		_, found, err := twoStages(s, c, event, s.proposeEvents)
		if err != nil {
			return err
		}
		s.candidates = slices.Concat(found...)
		// An unfitted check of an argument only repeats the model's list.
		if err := s.check(c, s.candidates.of(event)); err != nil || !s.learns {
			return err
		}
		return s.checkArguments(c)
	},
}

// checkArguments asks once about each span, and only for events that stand. So a fit learns how likely an argument is, given its event.
func (s *sentence) checkArguments(c engine.Conversation) error {
	if s.lesson != nil {
		return s.check(c, s.candidates.of(argument))
	}
	s.judgeAll()
	var asked candidates
	twins := map[*candidate]*candidate{}
	for _, value := range s.candidates.of(argument) {
		if !s.stands(value.event) {
			continue
		}
		if i := slices.IndexFunc(asked, func(other *candidate) bool {
			return other.places[0] == value.places[0] && other.event.best().label == value.event.best().label
		}); i >= 0 {
			twins[value] = asked[i]
		} else {
			asked = append(asked, value)
		}
	}
	err := s.check(c, asked)
	for value, twin := range twins {
		value.checked, value.unanswered, value.sketch = twin.checked, twin.unanswered, twin.sketch
		for _, claim := range twin.claims {
			value.claim(claim.label).check = claim.check
		}
	}
	return err
}

// stands says whether an event is kept or, in an example being fitted on, right.
func (s *sentence) stands(e *candidate) bool {
	if s.gold != nil {
		return s.gold.holds(s, e, e.best().label) != nil
	}
	return e.best().confidence >= s.threshold(event)
}

// proposeEvents asks for the triggers of one type, then for each trigger's arguments.
func (s *sentence) proposeEvents(c engine.Conversation, label string) (candidates, error) {
	triggers, err := s.askList(c, label, grammar.Span(s.own), func() []string { return s.gold.values(s, event, label) })
	if err != nil {
		return nil, err
	}
	var events candidates
	for _, trigger := range triggers {
		if isWord(trigger.Text()) { // A list that is kept going can end in a full stop.
			s.addEvent(&events, label, trigger, newProposal(trigger))
		}
	}
	if len(s.roles[label]) == 0 {
		return events, nil
	}
	arguments := make([]candidates, len(events))
	err = c.Fork(len(events), func(i int, branch engine.Conversation) error {
		pair := grammar.Tuple(grammar.Choice(s.roles[label]...), grammar.Span(s.reach))
		pairs, err := s.askList(branch, s.words.arguments+" "+s.phrase(events[i].places[0]), pair, func() []string {
			return s.gold.arguments(s, events[i])
		})
		for _, pair := range pairs {
			s.addArgument(&arguments[i], events[i], pair.Items()[0].Text(), pair.Items()[1], newProposal(pair))
		}
		s.spot(&arguments[i], argument)
		for _, added := range arguments[i] {
			added.event = events[i]
		}
		return err
	})
	return append(events, slices.Concat(arguments...)...), err
}

// addEvent takes a trigger that is listed again to mean its next mention. It returns nil if there is none.
func (s *sentence) addEvent(list *candidates, label string, trigger engine.Value, made *proposal) *candidate {
	for _, place := range s.find(s.own, trigger) {
		if added := list.statement(event, label, place); !added.proposed() {
			added.propose(label, made)
			return added
		}
	}
	return nil
}

// addArgument takes the mention of a value that is nearest to the trigger.
func (s *sentence) addArgument(list *candidates, to *candidate, role string, value engine.Value, made *proposal) {
	if places := s.find(s.reach, value); len(places) > 0 {
		added := list.span(argument, nearest(places, to.places[0]))
		added.event = to
		added.propose(role, made)
	}
}
