package tasks

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"chatie-local/grammar"
	"chatie-local/internal/fit"
)

// word is a unit of a sentence as cues see it.
type word struct {
	place grammar.Place
	// lower is its text in lower case, and shape its runs of capitals, small letters and digits, as in "Aa" or "A0".
	lower, shape string
}

func (s *sentence) splitWords() [][]word {
	texts := make([][]word, len(s.windows))
	for text := range texts {
		for _, unit := range s.reach.Units(text) {
			texts[text] = append(texts[text], word{unit, strings.ToLower(s.reach.At(unit)), shapeOf(s.reach.At(unit))})
		}
	}
	return texts
}

func shapeOf(text string) string {
	return string(slices.Compact([]rune(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsUpper(r):
			return 'A'
		case unicode.IsLetter(r):
			return 'a'
		case unicode.IsDigit(r):
			return '0'
		}
		return r
	}, text))))
}

// around returns the words of a place's sentence, and the range of them that the place covers.
func (s *sentence) around(place grammar.Place) (words []word, first, end int) {
	words = s.wordsOf()[place.Text]
	startsAt := func(w word, start int) int { return w.place.Start - start }
	first, _ = slices.BinarySearchFunc(words, place.Start, startsAt)
	end, _ = slices.BinarySearchFunc(words, place.End, startsAt)
	return words, first, end
}

func wordAt(words []word, i int) word {
	if i < 0 || i >= len(words) {
		return word{}
	}
	return words[i]
}

// spanCues describe a span by its words and its neighbours. They name no word or label: the examples decide which matter.
func (s *sentence) spanCues(place grammar.Place) []fit.Feature {
	words, first, end := s.around(place)
	head, tail, before, after := words[first], words[end-1], wordAt(words, first-1), wordAt(words, end)
	cues := make([]fit.Feature, 0, 20+end-first)
	var shapes []string
	for _, w := range words[first:end] {
		shapes = append(shapes, w.shape)
		cues = append(cues, fit.Named(1, "word", w.lower))
	}
	shape := strings.Join(slices.Compact(shapes), " ")
	for _, parts := range [][]string{
		{"any"}, {"value", strings.ToLower(s.reach.At(place))}, {"length", strconv.Itoa(bits.Len(uint(end - first)))}, {"shape", shape},
		{"head", head.lower}, {"tail", tail.lower}, {"ending", ending(tail.lower, 2)}, {"ending", ending(tail.lower, 3)}, {"ending", ending(tail.lower, 4)},
		{"size", strconv.Itoa(min(len(tail.lower)/2, 6))}, {"before", before.lower}, {"after", after.lower},
		{"left edge", before.shape, head.shape}, {"right edge", tail.shape, after.shape}, {"edges", before.shape, shape, after.shape},
		{"two before", wordAt(words, first-2).lower, before.lower}, {"two after", after.lower, wordAt(words, end+1).lower},
	} {
		cues = append(cues, fit.Named(1, parts...))
	}
	return cues
}

func ending(text string, letters int) string {
	runes := []rune(text)
	return string(runes[max(0, len(runes)-letters):])
}

// pairCues describe a subject and an object by their order and the words between them.
func (s *sentence) pairCues(subject, object grammar.Place) []fit.Feature {
	if subject.Text != object.Text {
		return []fit.Feature{fit.Named(1, "apart")}
	}
	order, left, right := "forward", subject, object
	if object.Start < subject.Start {
		order, left, right = "backward", object, subject
	}
	words, leftFirst, from := s.around(left)
	_, to, rightEnd := s.around(right)
	between := words[from:max(from, to)]
	cues := []fit.Feature{
		fit.Named(1, order), fit.Named(1, order, strconv.Itoa(bits.Len(uint(len(between))))),
		fit.Named(1, order, "before", wordAt(words, leftFirst-1).lower), fit.Named(1, order, "after", wordAt(words, rightEnd).lower),
		fit.Named(1, order, "first", wordAt(between, 0).lower), fit.Named(1, order, "last", wordAt(between, len(between)-1).lower),
	}
	for _, w := range between {
		cues = append(cues, fit.Named(1/float64(1+len(between)/4), order, "between", w.lower))
	}
	return cues
}
