package tasks

import (
	"cmp"
	"slices"

	"chatie-local/grammar"
	"chatie-local/internal/fit"
)

// Spotting adds checks for spans with at least spottedFloor of a chance: up to twice as many as a labelled sentence has, or else minSpotted.
const (
	minSpotted   = 5
	spottedFloor = 0.06
)

// spot adds the spans that look like the examples' but that the model did not list. The check then decides.
func (s *sentence) spot(list *candidates, k kind) {
	spotter := s.fitted.Spotters[k]
	if spotter == nil {
		return
	}
	type spotted struct {
		place grammar.Place
		odds  float64
	}
	var found []spotted
	for _, place := range s.spansUpTo(s.fitted.Longest[k]) {
		if odds := fit.Sigmoid(spotter.Score(s.spanCues(place))); odds >= spottedFloor && list.at(k, place) == nil {
			found = append(found, spotted{place, odds})
		}
	}
	slices.SortStableFunc(found, func(a, b spotted) int { return cmp.Compare(b.odds, a.odds) })
	for _, span := range found[:min(len(found), max(minSpotted, int(2*s.fitted.PerSentence[k])))] {
		list.span(k, span.place)
	}
}

// spansUpTo lists the sentence's spans of at most so many words.
func (s *sentence) spansUpTo(length int) (places []grammar.Place) {
	words := s.wordsOf()[0]
	for i, first := range words {
		for _, last := range words[i:min(len(words), i+length)] {
			places = append(places, grammar.Place{Start: first.place.Start, End: last.place.End})
		}
	}
	return places
}

// spans lists the right places of entities or arguments within the sentence. It is false if they are not labelled.
func (s *sentence) spans(k kind) (places []grammar.Place, labelled bool) {
	right, labelled := s.gold.of(entity), s.gold.complete[entity] && (s.pairsEntities || slices.Contains(s.task.kinds, entity))
	if k == argument {
		right, labelled = s.gold.allArguments(), s.gold.complete[event] && slices.Contains(s.task.kinds, event)
	}
	for _, l := range right {
		if l.places[0].Text == 0 {
			places = append(places, l.places[0])
		}
	}
	return places, labelled
}

func (f *fitting) learnSpotters(sentences []*sentence) {
	byFold := make([]Fit, fit.Folds)
	for fold := range byFold {
		byFold[fold] = Fit{Spotters: map[kind]fit.Logistic{}, Longest: f.result.Longest, PerSentence: f.result.PerSentence}
	}
	for _, k := range []kind{entity, argument} {
		longest, perSentence := measureSpans(sentences, k)
		if longest == 0 {
			continue
		}
		spotters := fit.CrossFit(spotterCases(sentences, k, longest), 0.3)
		f.result.Spotters[k], f.result.Longest[k], f.result.PerSentence[k] = spotters[fit.Folds], longest, perSentence
		for fold := range byFold {
			byFold[fold].Spotters[k] = spotters[fold]
		}
	}
	for _, s := range slices.Concat(f.passages...) {
		s.fitted = byFold[s.fold]
	}
}

// spotterCases takes each sentence once, though each part of a split schema has its own copy with its own labels.
func spotterCases(sentences []*sentence, k kind, longest int) (cases []fit.Case) {
	const maxCases = 200_000 // About 100 MB.
	right := map[string][]grammar.Place{}
	for _, s := range sentences {
		if places, labelled := s.spans(k); labelled {
			right[s.windows[0].Text] = append(right[s.windows[0].Text], places...)
		}
	}
	for _, s := range sentences {
		if places, labelled := right[s.windows[0].Text]; labelled && len(cases) < maxCases {
			delete(right, s.windows[0].Text)
			for _, place := range s.spansUpTo(longest) {
				cases = append(cases, fit.Case{Features: s.spanCues(place), Right: slices.Contains(places, place), Fold: s.fold})
			}
		}
	}
	return cases
}

// measureSpans gives the length in words that nineteen in twenty labelled spans keep within, or 0 if there are none, and their number.
func measureSpans(sentences []*sentence, k kind) (longest int, perSentence float64) {
	const ceiling = 12
	var lengths []int
	for _, s := range sentences {
		if places, labelled := s.spans(k); labelled {
			for _, place := range places {
				_, first, end := s.around(place)
				lengths = append(lengths, end-first)
			}
		}
	}
	if len(lengths) == 0 {
		return 0, 0
	}
	slices.Sort(lengths)
	return min(ceiling, lengths[len(lengths)*19/20]), float64(len(lengths)) / float64(len(sentences))
}
