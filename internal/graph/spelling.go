package graph

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// spellingKey is equal for names that differ only in case, spacing, punctuation or a leading "the".
func spellingKey(name string) string {
	return joinWords(words(name))
}

// joinWords drops the spaces, except those around a lone initial: Ann A. Lee is not Anna Lee.
func joinWords(words []string) string {
	var key strings.Builder
	for i, word := range words {
		alone := isInitial(word) && (i == 0 || !isInitial(words[i-1])) && (i == len(words)-1 || !isInitial(words[i+1]))
		if alone {
			word = " " + word + " "
		}
		key.WriteString(word)
	}
	return key.String()
}

func isInitial(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.IsLower(r)
}

// words splits a folded name at spaces, at punctuation and between letters and digits. It keeps the
// marks that change a meaning: 1.5 is not 15, and HER2- is not HER2.
func words(name string) []string {
	folded := []rune(strings.Map(plainRune, fold(name)))
	signed := slices.Contains(folded, '+') // Beside a plus, as in ER-PR+, any hyphen may be a minus.
	var words []string
	word := make([]rune, 0, 32)
	endWord := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), word[:0]
		}
	}
	for i, r := range folded {
		before, after := ' ', ' '
		if i > 0 {
			before = folded[i-1]
		}
		if i+1 < len(folded) {
			after = folded[i+1]
		}
		switch {
		case r != ' ' && !unicode.IsPunct(r):
			if unicode.IsDigit(r) && unicode.IsLetter(before) || unicode.IsLetter(r) && unicode.IsDigit(before) {
				endWord()
			}
			word = append(word, r)
		case r == '-' && (signed || isSign(before, folded[i+1:])), meaningful(before, r, after):
			word = append(word, r)
		case r == '\'': // O'Brien is one word.
		case len(word) > 0 && unicode.IsDigit(word[len(word)-1]) && digitFollows(folded[i:]):
			word = append(word, ' ') // 1, 2 is not 12.
		default:
			endWord()
		}
	}
	endWord()
	if len(words) > 1 && words[0] == "the" {
		return words[1:]
	}
	if len(words) == 0 {
		return []string{name}
	}
	return words
}

func fold(name string) string {
	if utf8.RuneCountInString(name) == len(name) {
		return strings.ToLower(name) // The same result for ASCII, and far quicker.
	}
	return norm.NFC.String(cases.Fold().String(width.Fold.String(name)))
}

// isSign tells a minus from a hyphen or a dash, which has a word on both sides.
func isSign(before rune, rest []rune) bool {
	switch {
	case len(rest) == 0 || strings.ContainsRune(")]/,;.", rest[0]):
		return true
	case rest[0] == ' ':
		return before != ' '
	}
	return strings.ContainsRune(" ([/=:", before)
}

func meaningful(before, mark, after rune) bool {
	switch mark {
	case ' ':
		return false
	case '.':
		return unicode.IsDigit(after) && !unicode.IsLetter(before)
	case '\'', '"':
		return unicode.IsDigit(before)
	}
	return strings.ContainsRune("#%‰&@*′″§", mark) || unicode.IsDigit(before) && unicode.IsDigit(after)
}

// digitFollows skips spaces and punctuation.
func digitFollows(text []rune) bool {
	for _, r := range text {
		if r != ' ' && !unicode.IsPunct(r) {
			return unicode.IsDigit(r)
		}
	}
	return false
}

// plainRune gives spaces, dashes and apostrophes one form each, and drops what is invisible.
func plainRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r > ' ' && r < unicode.MaxASCII:
		return r
	case r == '−' || unicode.Is(unicode.Pd, r):
		return '-'
	case r == '’' || r == '‘':
		return '\''
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
		return -1
	}
	return r
}
