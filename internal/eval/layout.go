package eval

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"chatie-local/internal/eval/mentions"
	"chatie-local/record"
)

// layout says where a record's labels lie, and so which ranges can be rewritten without harm to any of them.
type layout struct {
	text  string
	runes []rune
	// labelled marks the characters inside a label, and edges the positions where a label or a reviewed range starts or ends.
	labelled, edges []bool
	// found places the mentions that have no offsets, by their text.
	found map[string]record.Offsets
	names []swappableName
}

// swappableName is a typed text with all its places in a record.
type swappableName struct {
	value string
	// class is the name's type, or all its types if it has several.
	class  string
	places []record.Offsets
}

func newLayout(r record.Record) *layout {
	l := &layout{text: r.Text, runes: []rune(r.Text), found: map[string]record.Offsets{}}
	l.labelled, l.edges = make([]bool, len(l.runes)), make([]bool, len(l.runes)+1)
	for _, part := range r.Reviewed {
		if l.holds(part) {
			l.edges[part.Start], l.edges[part.End] = true, true
		}
	}
	places, values, unplaced := map[string][]record.Offsets{}, map[string]string{}, map[string]bool{}
	mentions.Visit(r.Items, func(m *record.Mention) {
		values[m.Text] = m.Value()
		if m.Offsets == nil {
			unplaced[m.Text] = true
		} else if l.holds(*m.Offsets) && m.Start < m.End {
			places[m.Text] = append(places[m.Text], *m.Offsets)
			l.mark(*m.Offsets)
		}
	})
	// A name also changes where nobody labelled it. The longest go first, so that none is found inside another.
	for _, text := range slices.SortedFunc(maps.Keys(values), longestFirst) {
		for _, place := range l.occurrences(text) {
			if !slices.Contains(l.labelled[place.Start:place.End], true) {
				places[text] = append(places[text], place)
				l.mark(place)
			}
		}
		if len(places[text]) == 0 {
			if place, found := firstPlace(l.text, text); found && text != "" {
				places[text] = []record.Offsets{place}
				l.mark(place)
			}
		}
		if unplaced[text] && len(places[text]) > 0 {
			l.found[text] = places[text][0]
		}
	}
	types := typesByText(r.Items)
	for _, text := range slices.Sorted(maps.Keys(types)) {
		slices.Sort(types[text])
		slices.SortFunc(places[text], byStart)
		l.names = append(l.names, swappableName{
			value: values[text], class: strings.Join(slices.Compact(types[text]), separator), places: slices.Compact(places[text]),
		})
	}
	return l
}

func typesByText(items record.Items) map[string][]string {
	types := map[string][]string{}
	mentions.Visit(items, func(m *record.Mention) {
		if m.Type != "" {
			types[m.Text] = append(types[m.Text], m.Type)
		}
	})
	if len(types) == 0 {
		for _, e := range items.Events {
			for _, a := range e.Arguments {
				types[a.Text] = append(types[a.Text], a.Role)
			}
		}
	}
	return types
}

func (l *layout) holds(o record.Offsets) bool {
	return 0 <= o.Start && o.Start <= o.End && o.End <= len(l.runes)
}

func (l *layout) mark(o record.Offsets) {
	l.edges[o.Start], l.edges[o.End] = true, true
	for i := o.Start; i < o.End; i++ {
		l.labelled[i] = true
	}
}

func (l *layout) splitsALabel(o record.Offsets) bool {
	return slices.Contains(l.edges[o.Start+1:o.End], true)
}

func (l *layout) place(m *record.Mention) (record.Offsets, bool) {
	if m.Offsets != nil {
		return *m.Offsets, l.holds(*m.Offsets)
	}
	place, found := l.found[m.Text]
	return place, found
}

func firstPlace(text, value string) (record.Offsets, bool) {
	before, _, found := strings.Cut(text, value)
	start := utf8.RuneCountInString(before)
	return record.Offsets{Start: start, End: start + utf8.RuneCountInString(value)}, found
}

// occurrences finds a text wherever it does not start or end inside a word.
func (l *layout) occurrences(text string) []record.Offsets {
	var places []record.Offsets
	length := utf8.RuneCountInString(text)
	for rest, position := l.text, 0; length > 0; position += length {
		before, after, found := strings.Cut(rest, text)
		if !found {
			break
		}
		rest, position = after, position+utf8.RuneCountInString(before)
		if !l.insideWord(position) && !l.insideWord(position+length) {
			places = append(places, record.Offsets{Start: position, End: position + length})
		}
	}
	return places
}

func (l *layout) insideWord(position int) bool {
	spelt := func(c rune) bool {
		return unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.Is(unicode.Han, c)
	}
	return position > 0 && position < len(l.runes) && spelt(l.runes[position-1]) && spelt(l.runes[position])
}
