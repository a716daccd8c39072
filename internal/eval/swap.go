package eval

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"chatie-local/internal/eval/mentions"
	"chatie-local/record"
)

// SwapEntities replaces each entity with another of its type from the same records, to show how much of a score
// comes from knowing the names. A name gets one replacement throughout its record, and every label follows it.
// Where a record has no typed mention, its events' roles serve as types. A name stays if it is not in the text, if
// it holds or crosses another label, or if its type has no other name. The input is not changed.
func SwapEntities(records []record.Record, seed uint64) []record.Record {
	swapped := make([]record.Record, len(records))
	layouts := make([]*layout, len(records))
	pools := map[string][]string{}
	for i, r := range records {
		r.Items, r.Candidates, r.Reviewed = cloneItems(r.Items), record.Items{}, slices.Clone(r.Reviewed)
		swapped[i] = r
		layouts[i] = newLayout(r)
		for _, n := range layouts[i].names {
			pools[n.class] = append(pools[n.class], n.value)
		}
	}
	for class, pool := range pools {
		slices.Sort(pool)
		pools[class] = slices.Compact(pool)
	}
	random := rand.New(rand.NewPCG(seed, 2))
	for i, l := range layouts {
		l.apply(&swapped[i], chooseEdits(l, pools, random))
	}
	return swapped
}

// edit puts new text in place of a range. shift is how far it and the edits before it move what follows.
type edit struct {
	record.Offsets
	text  string
	shift int
}

func chooseEdits(l *layout, pools map[string][]string, random *rand.Rand) []edit {
	taken := map[string]bool{} // Two names that became one would change the number of distinct items.
	for _, n := range l.names {
		taken[n.value] = true
	}
	var edits []edit
	for _, n := range l.names {
		if slices.ContainsFunc(n.places, l.splitsALabel) {
			continue
		}
		pool := pools[n.class]
		first := random.IntN(len(pool))
		for i := range pool {
			if replacement := pool[(first+i)%len(pool)]; !taken[replacement] && len(l.occurrences(replacement)) == 0 {
				taken[replacement] = true
				for _, place := range n.places {
					edits = append(edits, edit{Offsets: place, text: replacement})
				}
				break
			}
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return byStart(a.Offsets, b.Offsets) })
	return edits
}

func (l *layout) apply(r *record.Record, edits []edit) {
	var text strings.Builder
	done, shift := 0, 0
	for i, e := range edits {
		text.WriteString(string(l.runes[done:e.Start]) + e.text)
		done = e.End
		shift += utf8.RuneCountInString(e.text) - (e.End - e.Start)
		edits[i].shift = shift
	}
	r.Text = text.String() + string(l.runes[done:])
	movePosition := func(position int) int {
		if before := sort.Search(len(edits), func(i int) bool { return edits[i].End > position }); before > 0 {
			return position + edits[before-1].shift
		}
		return position
	}
	move := func(o record.Offsets) record.Offsets {
		return record.Offsets{Start: movePosition(o.Start), End: movePosition(o.End)}
	}
	runes := []rune(r.Text)
	mentions.Visit(r.Items, func(m *record.Mention) {
		place, found := l.place(m)
		if !found {
			return
		}
		place = move(place)
		if m.Offsets != nil {
			m.Offsets = &place
		}
		if text := mentions.Excerpt(runes, place.Start, place.End); text != m.Text {
			m.Text, m.Normalized = text, ""
		}
	})
	for i, part := range r.Reviewed {
		r.Reviewed[i] = move(part)
	}
}

// cloneItems copies everything that a swap changes.
func cloneItems(items record.Items) record.Items {
	items.Entities, items.Relations, items.Events = slices.Clone(items.Entities), slices.Clone(items.Relations), slices.Clone(items.Events)
	for i := range items.Relations {
		items.Relations[i].Qualifiers = maps.Clone(items.Relations[i].Qualifiers)
	}
	for i := range items.Events {
		e := &items.Events[i]
		e.Arguments = slices.Clone(e.Arguments)
		if e.Trigger != nil {
			e.Trigger = new(*e.Trigger)
		}
	}
	return items
}

func longestFirst(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
