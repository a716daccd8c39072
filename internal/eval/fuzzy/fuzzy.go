// Package fuzzy decides whether two names in a knowledge graph mean the same thing.
package fuzzy

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// Threshold is the token-sort ratio from which two names match.
const Threshold = 75

// maxRatioLength bounds the ratio's table, which grows with the product of the two lengths.
const maxRatioLength = 1000

// Name is a value prepared for many comparisons.
type Name struct {
	words   string // In order, with a space around each.
	sorted  string
	length  int // Of sorted, in code points.
	numbers []string
	// letters counts the characters of sorted, several to a counter.
	letters [32]uint16
}

// NewName drops case, underscores, quotes and other punctuation, and writes dates and numbers one way.
func NewName(text string) *Name {
	words := normalWords(text)
	if len(words) == 0 {
		words = strings.Fields(text) // A name such as "+" still equals itself and no other.
	}
	name := &Name{words: " " + strings.Join(words, " ") + " ", sorted: sortWords(joinHan(words))}
	name.length = utf8.RuneCountInString(name.sorted)
	for _, c := range name.sorted {
		name.letters[int(c)%len(name.letters)]++
	}
	for _, word := range words {
		if isNumber(word) {
			name.numbers = append(name.numbers, word)
		}
	}
	return name
}

// String is the normal form.
func (n *Name) String() string { return strings.Join(joinHan(strings.Fields(n.words)), " ") }

// joinHan makes one word of each run of Chinese characters. Spaces between them would count as shared characters.
func joinHan(words []string) []string {
	var joined strings.Builder
	afterHan := false
	for _, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		han := unicode.Is(unicode.Han, first)
		if !han || !afterHan {
			joined.WriteByte(' ')
		}
		joined.WriteString(word)
		afterHan = han
	}
	return strings.Fields(joined.String())
}

// Nested reports whether one name is a run of the other's words.
func Nested(a, b *Name) bool {
	return strings.Contains(a.words, b.words) || strings.Contains(b.words, a.words)
}

// Match reports whether two names are nested or reach Threshold. Names with conflicting numbers never
// match: by the ratio alone, 1974 would be 1975.
func Match(a, b *Name) bool {
	if !subset(a.numbers, b.numbers) && !subset(b.numbers, a.numbers) {
		return false
	}
	if Nested(a, b) {
		return true
	}
	// The characters in common bound the ratio, and rule out most pairs at a fraction of its cost.
	common := 0
	for i, count := range a.letters {
		common += int(min(count, b.letters[i]))
	}
	if max(a.length, b.length) > maxRatioLength || 200*common < Threshold*(a.length+b.length) {
		return false
	}
	return ratio(a.sorted, b.sorted) >= Threshold
}

// TokenSortRatio is the similarity, from 0 to 100, of two texts with their words sorted.
func TokenSortRatio(a, b string) float64 {
	return ratio(sortWords(strings.Fields(a)), sortWords(strings.Fields(b)))
}

func ratio(a, b string) float64 {
	if a == b {
		return 100
	}
	return float64(200*edlib.LCS(a, b)) / float64(utf8.RuneCountInString(a)+utf8.RuneCountInString(b))
}

func sortWords(words []string) string {
	return strings.Join(slices.Sorted(slices.Values(words)), " ")
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}
