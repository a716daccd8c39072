// Package mentions walks over every mention in a record's items.
package mentions

import (
	"maps"
	"slices"

	"chatie-local/record"
)

// Visit calls visit on each mention, in a fixed order. It may change the mention; after it has
// returned, the pointer is good for all but qualifiers.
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
