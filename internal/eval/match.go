package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"chatie-local/record"
)

// Loose matching compares every pair of a record's distinct items, and matching by characters also stores the pairs.
const (
	maxFacts     = 10_000
	maxArguments = 2_000
)

// comparison is one record's distinct facts under one metric, each with its credit.
type comparison struct {
	record *record.Record
	gold   []fact
	// predicted has the kept facts first, then the candidates, each by falling confidence.
	predicted []fact
}

func (c comparison) kept() []fact {
	if i := slices.IndexFunc(c.predicted, func(f fact) bool { return f.candidate }); i >= 0 {
		return c.predicted[:i]
	}
	return c.predicted
}

func (c comparison) counts() Counts {
	counts := Counts{Gold: len(c.gold), Predicted: len(c.kept())}
	for _, f := range c.kept() {
		counts.Correct += f.credit
	}
	return counts
}

func (m metric) compareAll(reader *factReader, pairs []pair) ([]comparison, error) {
	comparisons := make([]comparison, len(pairs))
	for i, p := range pairs {
		reviewed := newReviewedParts(p.gold, reader.clean)
		read := func(items record.Items) []fact {
			facts := reviewed.keep(m.facts(reader, items))
			slices.SortStableFunc(facts, func(a, b fact) int { return cmp.Compare(b.confidence, a.confidence) })
			return facts
		}
		candidates := read(p.predicted.Candidates)
		for j := range candidates {
			candidates[j].candidate = true
		}
		c := comparison{
			record:    p.gold,
			gold:      m.distinct(read(p.gold.Items)),
			predicted: m.distinct(append(read(p.predicted.Items), candidates...)),
		}
		if size, limit := max(len(c.gold), len(c.predicted)), cmp.Or(m.limit, maxFacts); size > limit {
			return nil, fmt.Errorf("record %q has %d distinct items and the limit is %d; split the document", p.gold.ID, size, limit)
		}
		m.giveCredit(c)
		comparisons[i] = c
	}
	return comparisons, nil
}

// distinct keeps the first of equal facts.
func (m metric) distinct(facts []fact) []fact {
	type identity struct {
		label
		key string
	}
	seen := make(map[identity]bool, len(facts))
	return slices.DeleteFunc(facts, func(f fact) bool {
		id := identity{f.label, m.key(f)}
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

func (m metric) giveCredit(c comparison) {
	match := m.match
	if match == nil {
		match = m.matchEqual
	}
	gold := groupByLabel(c.gold)
	for l, predicted := range groupByLabel(c.predicted) {
		match(gold[l], predicted)
	}
}

func groupByLabel(facts []fact) map[label][]*fact {
	groups := map[label][]*fact{}
	for i := range facts {
		groups[facts[i].label] = append(groups[facts[i].label], &facts[i])
	}
	return groups
}

// award records a match. A gold fact that only a candidate found is still missed.
func award(gold, predicted *fact, credit float64) {
	predicted.credit = credit
	if !predicted.candidate {
		gold.credit = credit
	}
}

func (m metric) matchEqual(gold, predicted []*fact) {
	byKey := make(map[string]*fact, len(gold))
	for _, g := range gold {
		byKey[m.key(*g)] = g
	}
	for _, p := range predicted {
		if g := byKey[m.key(*p)]; g != nil {
			award(g, p, 1)
		}
	}
}

// matchFuzzy finds a largest one-to-one matching, by augmenting paths. A matched prediction stays matched,
// so the result is also largest for every confidence threshold.
func matchFuzzy(gold, predicted []*fact) {
	fits := make([][]int, len(predicted))
	owners := slices.Repeat([]int{-1}, len(gold))
	visited := make([]bool, len(gold))
	// assign returns the gold fact that gains an owner, or -1.
	var assign func(p int) int
	assign = func(p int) int {
		if i := slices.IndexFunc(fits[p], func(g int) bool { return owners[g] < 0 }); i >= 0 {
			owners[fits[p][i]] = p
			return fits[p][i]
		}
		for _, g := range fits[p] {
			if visited[g] {
				continue
			}
			visited[g] = true
			if gained := assign(owners[g]); gained >= 0 {
				owners[g] = p
				return gained
			}
		}
		return -1
	}
	for p := range predicted {
		for g := range gold {
			if allValues(gold[g], predicted[p], similar) {
				fits[p] = append(fits[p], g)
			}
		}
		if gained := assign(p); gained >= 0 {
			award(gold[gained], predicted[p], 1)
			clear(visited) // After a failure the same search would fail again.
		}
	}
}

// matchCharacters pairs arguments one to one, the most alike first, and credits each with its character F1.
func matchCharacters(gold, predicted []*fact) {
	type option struct {
		gold, predicted *fact
		credit          float64
	}
	goldCharacters := make([][]rune, len(gold))
	for i, g := range gold {
		goldCharacters[i] = sortedCharacters(g)
	}
	var options []option
	for _, p := range predicted {
		if p.candidate {
			break
		}
		characters := sortedCharacters(p)
		for i, g := range gold {
			if credit := characterF1(goldCharacters[i], characters); credit > 0 {
				options = append(options, option{g, p, credit})
			}
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.credit, a.credit) })
	for _, o := range options {
		if o.gold.credit == 0 && o.predicted.credit == 0 {
			award(o.gold, o.predicted, o.credit)
		}
	}
}

func sortedCharacters(f *fact) []rune {
	characters := slices.DeleteFunc([]rune(strings.ToLower(f.values[0].text)), unicode.IsSpace)
	slices.Sort(characters)
	return characters
}

func characterF1(a, b []rune) float64 {
	total, shared := len(a)+len(b), 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return share(float64(2*shared), total)
}
