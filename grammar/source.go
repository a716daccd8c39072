package grammar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Source is the text that spans are copied from. A span is a run of whole words and marks within one of its texts.
// One at the start of a text may also be written without its capital, as models write "hypertension" for "Hypertension was found".
type Source struct {
	texts []string
	units [][]unit
	// suffixes holds the escaped text from each place where a span may start, sorted.
	suffixes []string
	// ends[i][n] says that a span may end n bytes into suffixes[i].
	ends [][]bool
}

// unit is a word, a mark, a character of a script written without spaces, or white space.
type unit struct {
	start, end int
	blank      bool
}

// Place is a half-open range of bytes in one of a source's texts.
type Place struct {
	Text, Start, End int
}

// NewSource indexes texts of valid UTF-8, of which at least one is not blank.
func NewSource(texts ...string) *Source {
	type suffix struct {
		text string
		ends []bool
	}
	source := &Source{texts: texts}
	var suffixes []suffix
	for _, text := range texts {
		units := splitUnits(text)
		source.units = append(source.units, units)
		var escaped []byte
		var starts []int
		ends := []bool{false}
		for _, u := range units {
			if !u.blank {
				starts = append(starts, len(escaped))
			}
			escaped = append(escaped, escape(text[u.start:u.end])...)
			ends = append(ends, make([]bool, len(escaped)+1-len(ends))...)
			ends[len(escaped)] = !u.blank
		}
		whole := string(escaped)
		for _, start := range starts {
			suffixes = append(suffixes, suffix{whole[start:], ends[start:]})
		}
		if lowered := uncapitalised(whole); lowered != "" {
			suffixes = append(suffixes, suffix{lowered, ends})
		}
	}
	slices.SortStableFunc(suffixes, func(a, b suffix) int { return strings.Compare(a.text, b.text) })
	for _, s := range suffixes {
		source.suffixes, source.ends = append(source.suffixes, s.text), append(source.ends, s.ends)
	}
	return source
}

// uncapitalised is a text that starts with an ordinary capitalised word, with that capital in lower case, or else "".
func uncapitalised(text string) string {
	if len(text) < 2 || text[0] < 'A' || text[0] > 'Z' || text[1] < 'a' || text[1] > 'z' {
		return ""
	}
	return strings.ToLower(text[:1]) + text[1:]
}

// splitUnits leaves out trailing white space, from which a span could never reach an end.
func splitUnits(text string) []unit {
	var units []unit
	inWord := false
	for clusters := graphemes.FromString(text); clusters.Next(); {
		first, _ := utf8.DecodeRuneInString(clusters.Value())
		joins := (unicode.IsLetter(first) || unicode.IsDigit(first)) && !standsAlone(first)
		if joins && inWord {
			units[len(units)-1].end = clusters.End()
		} else {
			units = append(units, unit{clusters.Start(), clusters.End(), unicode.IsSpace(first)})
		}
		inWord = joins
	}
	for len(units) > 0 && units[len(units)-1].blank {
		units = units[:len(units)-1]
	}
	return units
}

// standsAlone is true in scripts where a name may start or end at any character.
func standsAlone(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Find lists, in order, the places where value stands as a span.
func (s *Source) Find(value string) []Place {
	var places []Place
	for index, units := range s.units {
		for i, first := range units {
			rest := s.texts[index][first.start:]
			if first.blank || !strings.HasPrefix(rest, value) && (i > 0 || !strings.HasPrefix(uncapitalised(rest), value)) {
				continue
			}
			last, found := slices.BinarySearchFunc(units[i:], first.start+len(value), func(u unit, end int) int { return u.end - end })
			if found && !units[i+last].blank {
				places = append(places, Place{index, first.start, units[i+last].end})
			}
		}
	}
	return places
}

// Units lists the shortest spans of one text, in order.
func (s *Source) Units(text int) []Place {
	var places []Place
	for _, u := range s.units[text] {
		if !u.blank {
			places = append(places, Place{text, u.start, u.end})
		}
	}
	return places
}

// At is the text of a place.
func (s *Source) At(place Place) string { return s.texts[place.Text][place.Start:place.End] }

// Overlaps reports whether two places share a byte.
func (p Place) Overlaps(other Place) bool {
	return p.Text == other.Text && p.Start < other.End && other.Start < p.End
}

// Contains reports whether other lies within p.
func (p Place) Contains(other Place) bool {
	return p.Text == other.Text && p.Start <= other.Start && other.End <= p.End
}
