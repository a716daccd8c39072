package tasks

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/record"
)

// sentence is one window, and all that one part of the schema finds in it.
type sentence struct {
	*part
	// windows has the sentence first, then those before it, nearest first. A place's Text indexes it.
	windows []document.Window
	// own holds the sentence alone, and reach all the windows.
	own, reach *grammar.Source
	wordsOf    func() [][]word
	candidates candidates
	// stageOne has the probability of each label asked about.
	stageOne map[kind]map[string]float64

	// gold is set for an example, and lesson when its answers are to be written out instead of asked for.
	gold   *labels
	lesson *lesson
	// fitted is the plan's fit or, for an example being fitted on, spotters that have not seen it.
	fitted Fit
	fold   int

	// mutex guards what forks report.
	mutex    sync.Mutex
	problems []string
	answers  record.Answers
}

func (p *part) newSentences(passage Passage) []*sentence {
	sentences := make([]*sentence, len(passage))
	for i := range passage {
		sentences[i] = p.newSentence(passage[:i+1])
	}
	return sentences
}

// newSentence is the last sentence of a passage.
func (p *part) newSentence(passage Passage) *sentence {
	s := &sentence{part: p, windows: slices.Clone(passage), fitted: p.fitted, stageOne: map[kind]map[string]float64{}}
	slices.Reverse(s.windows)
	texts := make([]string, len(s.windows))
	for i, window := range s.windows {
		texts[i] = window.Text
	}
	s.own, s.wordsOf = grammar.NewSource(texts[0]), sync.OnceValue(s.splitWords)
	if s.reach = s.own; len(texts) > 1 {
		s.reach = grammar.NewSource(texts...)
	}
	return s
}

// ask puts a question to the model. In a lesson, right gives the answer instead.
// An answer that cannot be had or read is empty, and is reported as a problem.
func (s *sentence) ask(c engine.Conversation, question engine.Question, right func() string) (*engine.Answer, error) {
	if s.lesson != nil && s.lesson.drill != nil {
		return s.lesson.drill.answer(c, question, right()), nil
	}
	if s.lesson != nil {
		return s.lesson.answer(question, right()), nil
	}
	question.Constraint = s.Constraint
	answer, err := c.Ask(question)
	if errors.Is(err, engine.ErrTooLong) || errors.Is(err, engine.ErrUnwritable) {
		s.report(err.Error())
		return engine.ParseAnswer("", question.Shape), nil
	}
	if err != nil {
		return nil, err
	}
	s.count(answer)
	if !answer.Conforms {
		s.report("the model's answer is not JSON of the form asked for; use --constrain matcher")
	}
	return answer, nil
}

// askList asks for a list, and reports one that its limit ended.
func (s *sentence) askList(c engine.Conversation, text string, item grammar.Shape, right func() []string) ([]engine.Value, error) {
	return s.askLeniently(c, text, item, s.learns, right) // Only a fitted judge reliably rejects what lenience adds.
}

func (s *sentence) askLeniently(c engine.Conversation, text string, item grammar.Shape, lenient bool, right func() []string) ([]engine.Value, error) {
	question := engine.Question{Text: text + ":", Shape: grammar.List(item, maxItems), Lenience: lenience * indicator(lenient)}
	answer, err := s.ask(c, question, func() string { return array(distinct(right())...) })
	if err != nil {
		return nil, err
	}
	s.reportLimit(answer)
	return answer.Items(), nil
}

func (s *sentence) reportLimit(answer *engine.Answer) {
	if answer.CutShort {
		s.report(fmt.Sprintf("an answer reached its limit of %d items, so some may be missing; break the sentence up", maxItems))
	}
}

func (s *sentence) count(answer *engine.Answer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.answers.Total++
	if answer.Valid {
		s.answers.ValidJSON++
	}
	if answer.Conforms {
		s.answers.Conforming++
	}
}

// report notes a problem by its offsets, never by its text.
func (s *sentence) report(problem string) {
	whole := s.windows[0].Mention(0, len(s.windows[0].Text))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.problems = append(s.problems, fmt.Sprintf("characters %d-%d: %s", whole.Start, whole.End, problem))
}

// find lists a value's places. Only with no grammar can it have none.
func (s *sentence) find(source *grammar.Source, value engine.Value) []grammar.Place {
	places := source.Find(value.Text())
	if len(places) == 0 {
		s.report("the model gave a value that is not in the text, which was left out; use --constrain matcher")
	}
	return places
}

// nearest picks the place closest to another, but not that place itself if there is a choice.
func nearest(places []grammar.Place, to grammar.Place) grammar.Place {
	return slices.MinFunc(places, func(a, b grammar.Place) int { return distance(a, to) - distance(b, to) })
}

// distance is the gap between two places in bytes. A place in an earlier sentence is farther than any in this one.
func distance(a, b grammar.Place) int {
	const sentenceLength = 1 << 16
	switch {
	case a == b:
		return math.MaxInt32
	case a.Text+b.Text > 0:
		return (a.Text+b.Text+2)*sentenceLength - a.Start - b.Start
	}
	return max(a.Start-b.End, b.Start-a.End, 0)
}

func (s *sentence) quote(place grammar.Place) string { return grammar.Quote(s.reach.At(place)) }
