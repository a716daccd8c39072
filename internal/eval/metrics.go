package eval

import (
	"fmt"
	"slices"
	"strings"

	"chatie-local/internal/eval/fuzzy"
	"chatie-local/record"
)

// separator joins the parts of a key. Cleaned values never hold a line break.
const separator = "\n"

// metric is one way of counting a task's items as right or wrong.
type metric struct {
	name  string
	facts func(*factReader, record.Items) []fact
	// key tells distinct facts of one label apart.
	key func(fact) string
	// match sets the credit of facts that share a label. If it is nil, equal keys match.
	match func(gold, predicted []*fact)
	// sameValue, if set, is looser than equal text.
	sameValue func(a, b *value) bool
	// limit, if set, replaces maxFacts.
	limit int
	// every and some, if set, say what the gold facts must have for the metric to mean anything.
	every, some func(fact) bool
}

// taskMetrics lists the headline metric first.
var taskMetrics = map[record.Task][]metric{
	record.NER: {
		{name: "text", facts: (*factReader).entities, key: textKey},
		{name: "offsets", facts: (*factReader).entities, key: offsetsKey, every: hasOffsets},
	},
	record.RE: {
		{name: "border", facts: (*factReader).relations, key: textKey},
		{name: "strict", facts: (*factReader).relations, key: typedKey, every: hasTypes},
		{name: "qualified", facts: (*factReader).relations, key: qualifiedKey, some: hasQualifiers},
	},
	record.EE: {
		{name: "argument", facts: (*factReader).arguments, key: textKey},
		{name: "characters", facts: (*factReader).arguments, key: textKey, match: matchCharacters, limit: maxArguments},
		{name: "trigger", facts: (*factReader).triggers, key: textKey},
	},
	record.KG: {
		{name: "fuzzy", facts: (*factReader).triples, key: fuzzyKey, match: matchFuzzy, sameValue: similar},
		{name: "exact", facts: (*factReader).relations, key: textKey},
		{name: "nodes", facts: (*factReader).nodes, key: fuzzyKey, match: matchFuzzy},
	},
}

func (m metric) appliesTo(comparisons []comparison) bool {
	found := false
	for _, c := range comparisons {
		for _, f := range c.gold {
			if m.every != nil && !m.every(f) {
				return false
			}
			found = found || m.some == nil || m.some(f)
		}
	}
	return found
}

func hasOffsets(f fact) bool    { return f.values[0].offsets != nil }
func hasQualifiers(f fact) bool { return f.qualifiers != "" }

func hasTypes(f fact) bool {
	return !slices.ContainsFunc(f.values, func(v value) bool { return v.entityType == "" })
}

func joinValues(f fact, part func(*value) string) string {
	parts := make([]string, len(f.values))
	for i := range f.values {
		parts[i] = part(&f.values[i])
	}
	return strings.Join(parts, separator)
}

func textKey(f fact) string {
	return joinValues(f, func(v *value) string { return v.text })
}

func typedKey(f fact) string {
	return joinValues(f, func(v *value) string { return v.text + separator + v.entityType })
}

func fuzzyKey(f fact) string {
	return joinValues(f, func(v *value) string { return v.fuzzyName().String() })
}

func qualifiedKey(f fact) string { return textKey(f) + separator + f.qualifiers }

// offsetsKey keeps a prediction with no offsets as a fact that matches nothing.
func offsetsKey(f fact) string {
	if !hasOffsets(f) {
		return separator + textKey(f)
	}
	return fmt.Sprint(*f.values[0].offsets)
}

func similar(a, b *value) bool { return fuzzy.Match(a.fuzzyName(), b.fuzzyName()) }

// allValues reports whether test holds for the values of two facts, place by place.
func allValues(a, b *fact, test func(a, b *value) bool) bool {
	for i := range a.values {
		if !test(&a.values[i], &b.values[i]) {
			return false
		}
	}
	return true
}
