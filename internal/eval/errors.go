package eval

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"chatie-local/internal/eval/fuzzy"
	"chatie-local/internal/eval/mentions"
	"chatie-local/record"
)

// contextLength is how many characters an example shows on each side of its values.
const contextLength = 80

// Errors sorts the mistakes. Each wrong prediction is a wrong type, a wrong boundary or spurious.
// Missed are the gold items that were not found and that no wrong type or boundary points to.
type Errors struct {
	WrongType     ErrorKind `json:"wrong_type"`
	WrongBoundary ErrorKind `json:"wrong_boundary"`
	Missed        ErrorKind `json:"missed"`
	Spurious      ErrorKind `json:"spurious"`
}

// ErrorKind is the number of mistakes of one kind, and a random sample of them.
type ErrorKind struct {
	Count    int       `json:"count"`
	Examples []Example `json:"examples"`
}

// Example is one mistake. It holds document text.
type Example struct {
	ID         string  `json:"id"`
	Gold       string  `json:"gold,omitempty"`
	Predicted  string  `json:"predicted,omitempty"`
	Confidence float64 `json:"confidence,omitempty"`
	Context    string  `json:"context"`
}

type mistake struct {
	record          *record.Record
	gold, predicted *fact
}

func sortErrors(m metric, comparisons []comparison, opts Options) Errors {
	sameValue := m.sameValue
	if sameValue == nil {
		sameValue = func(a, b *value) bool { return a.text == b.text }
	}
	overlap := func(a, b *value) bool {
		return sameValue(a, b) || a.offsets != nil && b.offsets != nil && intersect(*a.offsets, *b.offsets) ||
			fuzzy.Nested(a.fuzzyName(), b.fuzzyName())
	}
	var wrongType, wrongBoundary, missed, spurious []mistake
	for _, c := range comparisons {
		explained := map[*fact]bool{}
		for i := range c.kept() {
			p := &c.predicted[i]
			if p.credit > 0 {
				continue
			}
			kind := &wrongType
			g := nearestGold(c.gold, func(g *fact) bool { return g.label != p.label && allValues(g, p, sameValue) })
			if g == nil {
				kind = &wrongBoundary
				g = nearestGold(c.gold, func(g *fact) bool { return g.label == p.label && allValues(g, p, overlap) })
			}
			if g == nil {
				kind = &spurious
			}
			*kind = append(*kind, mistake{c.record, g, p})
			explained[g] = true
		}
		for i := range c.gold {
			if g := &c.gold[i]; g.credit == 0 && !explained[g] {
				missed = append(missed, mistake{record: c.record, gold: g})
			}
		}
	}
	return Errors{sample(wrongType, opts), sample(wrongBoundary, opts), sample(missed, opts), sample(spurious, opts)}
}

// nearestGold finds a gold fact that passes the test, if possible one that was not matched.
func nearestGold(gold []fact, test func(*fact) bool) *fact {
	var matched *fact
	for i := range gold {
		if g := &gold[i]; test(g) {
			if g.credit == 0 {
				return g
			}
			matched = cmp.Or(matched, g)
		}
	}
	return matched
}

func sample(mistakes []mistake, opts Options) ErrorKind {
	limit := max(cmp.Or(opts.ErrorExamples, DefaultErrorExamples), 0)
	chosen := rand.New(rand.NewPCG(opts.Seed, 1)).Perm(len(mistakes))[:min(limit, len(mistakes))]
	slices.Sort(chosen)
	kind := ErrorKind{Count: len(mistakes), Examples: []Example{}}
	for _, i := range chosen {
		m := mistakes[i]
		example := Example{
			ID: m.record.ID, Gold: describe(m.gold), Predicted: describe(m.predicted),
			Context: context(m.record.Text, cmp.Or(m.predicted, m.gold)),
		}
		if m.predicted != nil {
			example.Confidence = m.predicted.confidence
		}
		kind.Examples = append(kind.Examples, example)
	}
	return kind
}

func describe(f *fact) string {
	switch {
	case f == nil:
		return ""
	case len(f.values) == 1:
		return fmt.Sprintf("%s [%s]", f.values[0].text, f.label)
	}
	return fmt.Sprintf("%s [%s] %s", f.values[0].text, f.label, f.values[1].text)
}

// context is the text around a fact, or the text's start if the fact cannot be placed.
func context(text string, f *fact) string {
	var places []record.Offsets
	for _, v := range f.values {
		if v.offsets != nil {
			places = append(places, *v.offsets)
		} else if place, found := firstPlace(text, v.text); found {
			places = append(places, place)
		}
	}
	place := record.Offsets{End: contextLength}
	if len(places) > 0 {
		slices.SortFunc(places, byStart)
		place = record.Offsets{Start: places[0].Start, End: min(places[len(places)-1].End, places[0].End+4*contextLength)}
	}
	runes := []rune(text)
	shown := strings.Join(strings.Fields(mentions.Excerpt(runes, place.Start-contextLength, place.End+contextLength)), " ")
	if place.Start > contextLength {
		shown = "…" + shown
	}
	if place.End+contextLength < len(runes) {
		shown += "…"
	}
	return shown
}
