package document

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const firstCJK = 0x2E80

// isCJK reports whether r belongs to writing that puts no spaces between words. Korean does put them.
func isCJK(r rune) bool {
	if r < firstCJK {
		return false
	}
	isPunctuation := r >= 0x3001 && r <= 0x303F || r >= 0xFF01 && r <= 0xFF65 || r == 'ー'
	return isPunctuation || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// hasContent reports whether text has a letter, a digit or a symbol other than those that rules and boxes are drawn with.
func hasContent(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		draws := strings.ContainsRune("|=+~^`<>", r) || r >= '─' && r <= '▟'
		return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsSymbol(r) && !draws
	})
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// longestWord bounds every look at a neighbouring word, in bytes, which keeps text with no spaces linear.
const longestWord = 64

// leading gives the start of s for as long as keep holds.
func leading(s string, keep func(rune) bool) string {
	for i, r := range s {
		if i >= longestWord || !keep(r) {
			return s[:i]
		}
	}
	return s
}

// trailing gives the end of s for as long as keep holds.
func trailing(s string, keep func(rune) bool) string {
	i := len(s)
	for i > 0 && len(s)-i < longestWord {
		r, size := utf8.DecodeLastRuneInString(s[:i])
		if !keep(r) {
			break
		}
		i -= size
	}
	return s[i:]
}

func inToken(r rune) bool { return !unicode.IsSpace(r) && !isCJK(r) }

func inWord(r rune) bool { return (unicode.IsLetter(r) || unicode.IsMark(r)) && !isCJK(r) }

// wordSet holds lower-case words.
type wordSet map[string]bool

func newWordSet(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (s wordSet) has(word string) bool { return s[strings.ToLower(word)] }
