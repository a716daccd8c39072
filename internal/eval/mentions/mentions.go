// Package mentions has what scoring and loading both need to work with a record's mentions.
package mentions

import (
	"maps"
	"slices"

	"chatie-local/record"
)

// Visit calls visit on each mention, in a fixed order. It may change the mention, but not keep the pointer.
func Visit(items record.Items, visit func(*record.Mention)) {
	for i := range items.Entities {
		visit(&items.Entities[i].Mention)
	}
	for i := range items.Relations {
		r := &items.Relations[i]
		visit(&r.Subject)
		visit(&r.Object)
		for _, slot := range slices.Sorted(maps.Keys(r.Qualifiers)) {
			m := r.Qualifiers[slot]
			visit(&m)
			r.Qualifiers[slot] = m
		}
	}
	for _, e := range items.Events {
		if e.Trigger != nil {
			visit(e.Trigger)
		}
		for i := range e.Arguments {
			visit(&e.Arguments[i].Mention)
		}
	}
}

// Excerpt is text[start:end], cut to what exists.
func Excerpt(text []rune, start, end int) string {
	start = min(max(start, 0), len(text))
	return string(text[start:min(max(end, start), len(text))])
}
