package tasks

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"chatie-local/engine"
	"chatie-local/grammar"
)

// lesson writes out an example's conversation. It is the same code that asks the model, given the
// right answers, so examples cannot drift from the questions.
type lesson struct {
	lines []line
	stage lineStage
	// turn numbers the example among those shown, to vary which checks it shows. Below zero, it shows them all.
	turn int
	// drill is set when the conversation is to train a model, not to be shown to one.
	drill *drill
}

// line is one line of the assistant's turn, and the question that it answers, if any.
type line struct {
	text     string
	stage    lineStage
	question engine.Question
}

// lineStage orders the lines. Checks come before the lists, or a model would learn to copy from those.
type lineStage int

const (
	stageOneLine lineStage = iota
	checkLine
	stageTwoLine
)

// teach returns the lines of a sentence whose gold is placed.
func (s *sentence) teach(turn int) []line {
	taught := &sentence{
		part: s.part, windows: s.windows, own: s.own, reach: s.reach, gold: s.gold,
		stageOne: map[kind]map[string]float64{}, lesson: &lesson{turn: turn, stage: stageTwoLine},
	}
	_ = taught.talk(taught.lesson) // Only a model's answers can fail.
	slices.SortStableFunc(taught.lesson.lines, func(a, b line) int { return cmp.Compare(a.stage, b.stage) })
	return taught.lesson.lines
}

func joinLines(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.text)
	}
	return text.String()
}

// enter does nothing outside a lesson.
func (l *lesson) enter(stage lineStage) {
	if l != nil {
		l.stage = stage
	}
}

// answer leaves out the line if right is empty.
func (l *lesson) answer(question engine.Question, right string) *engine.Answer {
	if right != "" {
		l.lines = append(l.lines, line{question.Line(right), l.stage, question})
	}
	return engine.ParseAnswer(right, question.Shape)
}

func (l *lesson) Say(text string) { l.lines = append(l.lines, line{text: text, stage: l.stage}) }

func (l *lesson) EndTurn() {}

func (l *lesson) Ask(question engine.Question) (*engine.Answer, error) {
	return l.answer(question, ""), nil
}

func (l *lesson) Fork(count int, talk func(int, engine.Conversation) error) error {
	for i := range count {
		if err := talk(i, l); err != nil {
			return err
		}
	}
	return nil
}

// checksToShow keeps a prompt short: of each kind one right candidate, and in every other example a wrong one.
func (l *lesson) checksToShow(s *sentence, list candidates) (shown candidates) {
	if l.drill != nil {
		return l.drill.checks(list)
	}
	if l.turn < 0 {
		return list
	}
	for _, k := range []kind{entity, relation, event, argument} {
		right := list.of(k)
		if len(right) == 0 {
			continue
		}
		pick := right[l.turn%len(right)]
		if i := slices.IndexFunc(right, s.isNotPlain); i >= 0 {
			pick = right[i]
		}
		pair := candidates{pick}
		if wrong := s.spoil(pick); wrong != nil && l.turn%2 == 0 {
			pair = slices.Insert(pair, l.turn/2%2, wrong)
		}
		shown = append(shown, pair...)
	}
	return shown
}

func (s *sentence) isNotPlain(c *candidate) bool {
	held := s.gold.holds(s, c, c.claims[0].label)
	return c.kind != entity && held != nil && held.stance() != stated
}

// spoil makes a wrong candidate from a right one, with the sentence's longest word that is no part of any label.
func (s *sentence) spoil(right *candidate) *candidate {
	var taken []grammar.Place
	for _, labels := range s.gold.byKind {
		for _, l := range labels {
			taken = append(taken, l.places...)
			for _, detail := range l.details {
				taken = append(taken, detail.places...)
			}
		}
	}
	free := slices.DeleteFunc(s.own.Units(0), func(unit grammar.Place) bool {
		return slices.ContainsFunc(taken, unit.Overlaps) || !strings.ContainsFunc(s.own.At(unit), unicode.IsLetter)
	})
	if len(free) == 0 || right.kind == event {
		return nil
	}
	wrong := &candidate{kind: right.kind, places: slices.Clone(right.places), event: right.event, claims: []*claim{{label: right.claims[0].label}}}
	wrong.places[len(wrong.places)-1] = slices.MaxFunc(free, func(a, b grammar.Place) int {
		return utf8.RuneCountInString(s.own.At(a)) - utf8.RuneCountInString(s.own.At(b))
	})
	return wrong
}
