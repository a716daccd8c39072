package tasks

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"chatie-local/grammar"
)

// Every path costs training time, so a sentence has few wrong turns. Right checks outnumber wrong ones, as they do in use.
const (
	absentLabelOdds  = 1.0 / 3
	maxRightChecks   = 3
	mistakeOdds      = 3.0 / 4
	emptyMistakeOdds = 1.0 / 4
)

func (d *drill) sometimes(odds float64) bool { return d.random != nil && d.random.Float64() < odds }

// pick returns one of the values, or none if there is none.
func pick[T any](random *rand.Rand, values []T) []T {
	if len(values) == 0 {
		return nil
	}
	return []T{values[random.IntN(len(values))]}
}

func (s *sentence) absentLabels(k kind) []string {
	return slices.DeleteFunc(slices.Clone(s.names[k]), func(name string) bool {
		return slices.ContainsFunc(s.gold.of(k), func(l *label) bool { return l.name == name })
	})
}

// checks are some of the right candidates, and some that a model might have listed by mistake. The gold answers for both.
func (d *drill) checks(list candidates) (shown candidates) {
	if d.random == nil {
		return list
	}
	s := d.s
	for _, k := range kindsInOrder {
		right := slices.DeleteFunc(list.of(k), func(c *candidate) bool { return len(c.claims) == 0 })
		d.random.Shuffle(len(right), func(i, j int) { right[i], right[j] = right[j], right[i] })
		// Denials and the like are rare, so each is kept.
		slices.SortStableFunc(right, func(a, b *candidate) int { return int(indicator(s.isNotPlain(b)) - indicator(s.isNotPlain(a))) })
		right = right[:min(len(right), maxRightChecks)]
		shown = append(shown, right...)
		if decided := s.gold.complete[k] && slices.Contains(s.task.kinds, k) || k == argument && len(right) > 0; !decided {
			continue
		}
		odds := mistakeOdds
		if len(right) == 0 {
			odds = emptyMistakeOdds
		}
		for range 1 + len(right)/maxRightChecks {
			if d.sometimes(odds) {
				shown = append(shown, d.mistake(k, right, shown)...)
			}
		}
	}
	return slices.DeleteFunc(shown, d.mayBeUnmarked)
}

// mayBeUnmarked is true of a statement that reads as denied, alleged or conditional, in records that never say so.
func (d *drill) mayBeUnmarked(c *candidate) bool {
	leaningToStated := []float64{1, 0.1, 0.1, 0.1}
	return !d.KnowsAssertions && (c.kind == relation || c.kind == event) && d.s.assertionOf(c, assertions, leaningToStated) != stated
}

// mistake draws a way of being wrong, and then a candidate that is wrong in that way and not yet shown.
func (d *drill) mistake(k kind, right, shown candidates) candidates {
	s := d.s
	var ways []candidates
	for _, way := range d.waysToErr(k, pick(d.random, right)) {
		way = slices.DeleteFunc(way, func(c *candidate) bool {
			return s.gold.holds(s, c, c.claims[0].label) != nil || c.kind == relation && !isPair(c.places) ||
				slices.ContainsFunc(shown, func(other *candidate) bool {
					return other.kind == k && slices.Equal(other.places, c.places) && (k == entity || other.claims[0].label == c.claims[0].label)
				})
		})
		if len(way) > 0 {
			ways = append(ways, way)
		}
	}
	return pick(d.random, slices.Concat(pick(d.random, ways)...))
}

func isPair(places []grammar.Place) bool {
	return !places[0].Overlaps(places[1]) && min(places[0].Text, places[1].Text) == 0
}

// waysToErr spoils a right candidate or, given none, makes some up. An entity of the wrong type needs no way of its own:
// its check does not say which type it was listed under.
func (d *drill) waysToErr(k kind, right candidates) []candidates {
	s := d.s
	if len(right) == 0 {
		return []candidates{d.madeUp(k)}
	}
	c := right[0]
	side := d.random.IntN(len(c.places))
	moved := func(places []grammar.Place) (list candidates) {
		for _, place := range places {
			wrong := c.variant(c.claims[0].label)
			wrong.places[side] = place
			list = append(list, wrong)
		}
		return list
	}
	var relabelled candidates
	for _, name := range s.names[k] {
		relabelled = append(relabelled, c.variant(name))
	}
	switch k {
	case event:
		return []candidates{relabelled}
	case relation:
		reversed := c.variant(c.claims[0].label)
		slices.Reverse(reversed.places)
		others := moved(s.namedPlaces()) // The commonest mistake, so it counts twice.
		return []candidates{{reversed}, relabelled, others, slices.Clone(others), moved(append(s.nearMisses(c.places[side]), pick(d.random, s.strayWords())...))}
	}
	return []candidates{moved(s.nearMisses(c.places[0])), moved(s.strayWords())}
}

func (c *candidate) variant(label string) *candidate {
	return &candidate{kind: c.kind, places: slices.Clone(c.places), event: c.event, claims: []*claim{{label: label}}}
}

// madeUp is a candidate for a sentence that has none of its kind.
func (d *drill) madeUp(k kind) candidates {
	s := d.s
	places, count := s.strayWords(), 1
	if k == relation {
		if count = 2; len(s.namedPlaces()) >= count {
			places = s.namedPlaces()
		}
	}
	if len(places) < count || len(s.names[k]) == 0 {
		return nil
	}
	d.random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	return candidates{{kind: k, places: places[:count], claims: []*claim{{label: pick(d.random, s.names[k])[0]}}}}
}

// namedPlaces are those of the right entities, and of the ends of the right relations.
func (s *sentence) namedPlaces() (places []grammar.Place) {
	for _, l := range slices.Concat(s.gold.of(entity), s.gold.of(relation)) {
		places = append(places, l.places...)
	}
	return distinct(places)
}

// nearMisses are a word longer or shorter than a place, at either end.
func (s *sentence) nearMisses(place grammar.Place) (misses []grammar.Place) {
	words, first, end := s.around(place)
	for _, edges := range [][2]int{{first - 1, end}, {first + 1, end}, {first, end - 1}, {first, end + 1}} {
		if from, to := edges[0], edges[1]; 0 <= from && from < to && to <= len(words) && isWord(words[from].lower) && isWord(words[to-1].lower) {
			misses = append(misses, grammar.Place{Text: place.Text, Start: words[from].place.Start, End: words[to-1].place.End})
		}
	}
	return misses
}

func isWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// strayWords are the words outside every entity that a model would most readily take for one: those written as names, and the longest.
func (s *sentence) strayWords() []grammar.Place {
	const longest = 3
	taken := s.namedPlaces()
	free := slices.DeleteFunc(s.own.Units(0), func(unit grammar.Place) bool {
		return slices.ContainsFunc(taken, unit.Overlaps) || !isWord(s.own.At(unit))
	})
	slices.SortStableFunc(free, func(a, b grammar.Place) int { return (b.End - b.Start) - (a.End - a.Start) })
	var strays []grammar.Place
	for i, unit := range free {
		if i < longest || writingOf(s.own.At(unit)) == asAName {
			strays = append(strays, unit)
		}
	}
	return strays
}
