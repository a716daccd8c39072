package schema

import (
	_ "embed" // For the synonym groups.
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// synonymGroups has a group on each line, with its canonical name first. All of a group read in one direction.
//
//go:embed synonyms.txt
var synonymGroups string

var builtinSynonyms = sync.OnceValue(func() map[string]string {
	canonical := map[string]string{}
	for line := range strings.Lines(synonymGroups) {
		group := strings.Fields(line)
		for _, word := range group {
			canonical[word] = group[0]
		}
	}
	return canonical
})

// copula matches the "is a" of is_a_member_of. Two words must follow: was_acquired is not acquired.
var copula = regexp.MustCompile(`^(?:is|are|was|were|has_been|have_been)_(?:an?_|the_)?(.+_.+)`)

// Predicate normalises an open predicate: to snake_case, and then to the name of its synonym group.
// The schema's groups come before the built-in ones.
func (s *Schema) Predicate(written string) string {
	word := snakeCase(written)
	bare := copula.ReplaceAllString(word, "$1")
	general := builtinSynonyms()[word]
	if general == "" {
		general = builtinSynonyms()[bare]
	}
	for _, form := range []string{word, bare, general} {
		if canonical := s.ownGroup(form); canonical != "" {
			return canonical
		}
	}
	if general != "" {
		return general
	}
	return word
}

func (s *Schema) ownGroup(word string) string {
	if word == "" {
		return ""
	}
	isWord := func(synonym string) bool { return snakeCase(synonym) == word }
	for _, canonical := range slices.Sorted(maps.Keys(s.Synonyms)) {
		if isWord(canonical) || slices.ContainsFunc(s.Synonyms[canonical], isWord) {
			return canonical
		}
	}
	return ""
}

// snakeCase splits at punctuation, spaces and camelCase humps. A name of nothing but symbols stays as it is.
func snakeCase(written string) string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range written {
		lower := unicode.ToLower(r)
		if lower != r && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(lower)
		previous = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	if len(words) == 0 {
		return strings.TrimSpace(written)
	}
	return strings.Join(words, "_")
}
