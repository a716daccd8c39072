package tasks

import (
	"slices"
	"strings"

	"chatie-local/engine"
	"chatie-local/grammar"
)

const (
	// maxItems bounds every list. A sentence is at most about a thousand bytes.
	maxItems = 128
	// lenience lets a list go on while another item has one chance in three. What is missed here is lost for
	// good, but what is wrongly added meets the check and the threshold.
	lenience = 1
	// stageOneFloor is the probability from which a label that the model did not list is asked about anyway.
	stageOneFloor = 0.25
)

// twoStages asks which labels of a kind occur, then asks about each of those on a branch of its own.
// It returns the branches' results in the order of the labels found.
func twoStages[T any](s *sentence, c engine.Conversation, k kind, stageTwo func(c engine.Conversation, label string) (T, error)) ([]string, []T, error) {
	found, err := s.askStageOne(c, k)
	if err != nil {
		return nil, nil, err
	}
	if s.lesson != nil && s.lesson.drill != nil {
		found = s.lesson.drill.stageTwoLabels(k, found)
	}
	results := make([]T, len(found))
	err = c.Fork(len(found), func(i int, branch engine.Conversation) (err error) {
		results[i], err = stageTwo(branch, found[i])
		return err
	})
	return found, results, err
}

func (s *sentence) askStageOne(c engine.Conversation, k kind) (found []string, err error) {
	names := s.names[k]
	s.lesson.enter(stageOneLine)
	defer s.lesson.enter(stageTwoLine)
	items, err := s.askLeniently(c, s.words.stageOne[s.Wording][k], s.choices[k], true, func() (quoted []string) {
		for _, label := range s.gold.of(k) {
			quoted = append(quoted, grammar.Quote(label.name))
		}
		return quoted
	})
	odds := map[string]float64{}
	for _, item := range items {
		found = append(found, item.Text())
		for i, probability := range item.Odds(names) {
			odds[names[i]] = min(1, odds[names[i]]+item.Entry()*probability)
		}
	}
	for _, name := range names {
		if odds[name] >= stageOneFloor {
			found = append(found, name)
		}
	}
	s.stageOne[k] = odds
	return distinct(found), err
}

// array writes JSON values as a JSON array.
func array(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

// distinct keeps the first of each value.
func distinct[T comparable](values []T) []T {
	var kept []T
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
