package eval

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"chatie-local/internal/eval/mentions"
	"chatie-local/record"
)

// reviewedParts are the labelled parts of a gold record, in order, with touching ranges joined.
type reviewedParts struct {
	ranges []record.Offsets
	text   string
}

// newReviewedParts returns nil for a record that is labelled throughout.
func newReviewedParts(gold *record.Record, clean func(string) string) *reviewedParts {
	if gold.Reviewed == nil {
		return nil
	}
	parts := &reviewedParts{}
	for _, r := range slices.SortedFunc(slices.Values(gold.Reviewed), byStart) {
		if last := len(parts.ranges) - 1; last >= 0 && r.Start <= parts.ranges[last].End {
			parts.ranges[last].End = max(parts.ranges[last].End, r.End)
		} else {
			parts.ranges = append(parts.ranges, r)
		}
	}
	text := []rune(gold.Text)
	var texts []string
	for _, r := range parts.ranges {
		texts = append(texts, clean(mentions.Excerpt(text, r.Start, r.End)))
	}
	parts.text = strings.Join(texts, separator)
	return parts
}

// keep drops the facts with a value outside. A value with no offsets is inside if its text occurs there.
func (p *reviewedParts) keep(facts []fact) []fact {
	if p == nil {
		return facts
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return slices.ContainsFunc(f.values, p.excludes) })
}

func (p *reviewedParts) excludes(v value) bool {
	if v.offsets == nil {
		return !strings.Contains(p.text, v.text)
	}
	i := sort.Search(len(p.ranges), func(i int) bool { return p.ranges[i].End >= v.offsets.End })
	return i == len(p.ranges) || p.ranges[i].Start > v.offsets.Start
}

func byStart(a, b record.Offsets) int { return cmp.Compare(a.Start, b.Start) }

func intersect(a, b record.Offsets) bool { return a.Start < b.End && b.Start < a.End }
