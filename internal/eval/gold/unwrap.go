package gold

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"chatie-local/document"
	"chatie-local/internal/eval/mentions"
	"chatie-local/record"
)

// unwrap gives each label across a line break the value that an extraction would give it. Annotation tools record none.
func unwrap(r *record.Record) {
	var windows []document.Window
	mentions.Visit(r.Items, func(m *record.Mention) {
		if m.Normalized != "" || !strings.ContainsFunc(m.Text, isLayout) {
			return
		}
		place := m.Offsets
		if place == nil {
			before, _, found := strings.Cut(r.Text, m.Text)
			if !found {
				return
			}
			start := utf8.RuneCountInString(before)
			place = &record.Offsets{Start: start, End: start + utf8.RuneCountInString(m.Text)}
		}
		if windows == nil {
			windows = slices.Collect(document.New(r.ID, r.Text).Windows())
		}
		i := sort.Search(len(windows), func(i int) bool { return windows[i].Mention(0, len(windows[i].Text)).End >= place.End })
		if i < len(windows) {
			m.Normalized = normalizedAt(windows[i], *place)
		}
	})
}

// isLayout is true of line and page breaks, and of the soft hyphen.
func isLayout(r rune) bool { return strings.ContainsRune("\n\r\f\u00ad\u2028", r) }

// normalizedAt is "" unless the window has a span with just these offsets.
func normalizedAt(w document.Window, place record.Offsets) string {
	var edges []int
	for at := range w.Text {
		edges = append(edges, at)
	}
	characters := len(edges)
	edges = append(edges, len(w.Text))
	character := func(i int) record.Mention { return w.Mention(edges[i], edges[i+1]) }
	first := sort.Search(characters, func(i int) bool { return character(i).Start >= place.Start })
	last := sort.Search(characters, func(i int) bool { return character(i).End >= place.End })
	if first > last || last == characters {
		return ""
	}
	if m := w.Mention(edges[first], edges[last+1]); *m.Offsets == place {
		return m.Normalized
	}
	return ""
}
