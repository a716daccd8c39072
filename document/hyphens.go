package document

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const softHyphen = '\u00AD'

func isHyphen(r rune) bool { return r == '-' || r == '‐' || r == softHyphen }

// brokenWord gives the letters before the hyphen that ends a line, if one does.
func brokenWord(text string) string {
	last, size := utf8.DecodeLastRuneInString(text)
	if !isHyphen(last) {
		return ""
	}
	return trailing(text[:len(text)-size], inWord)
}

// suspends reports whether a line goes on as "pre-" does with "and post-operative".
func suspends(below string) bool {
	return strings.HasPrefix(below, "and ") || strings.HasPrefix(below, "or ")
}

// hyphenation tells "fac-tors" from "long-term" at the end of a line, by how the text spells them elsewhere.
type hyphenation struct {
	text string
	// seen says for each half, joined word and hyphenated word at a break whether it occurs unbroken. It is filled on first use.
	seen map[string]bool
	// onlyCompounds means that the text was wrapped at existing hyphens, with no words split.
	onlyCompounds bool
}

// splitsWord reports whether above ends with a hyphen that is there only because of the break.
func (h *hyphenation) splitsWord(above, below string) bool {
	left, right := brokenWord(above), leading(below, inWord)
	if left == "" || right == "" {
		return false
	}
	if lastRune(above) == softHyphen {
		return true
	}
	if h.seen == nil {
		h.survey()
	}
	changesCase := unicode.IsUpper(lastRune(left)) != unicode.IsUpper(firstRune(right))
	isCapital := utf8.RuneCountInString(left) == 1
	left, right = strings.ToLower(left), strings.ToLower(right)
	switch {
	case h.seen[left+"-"+right]:
		return false
	case h.seen[left+right]:
		return true
	}
	areWords := h.seen[left] && h.seen[right]
	isCompound := changesCase || isCapital || areWords || h.onlyCompounds || hyphenatedPrefixes[left] || suspends(below)
	return !isCompound
}

func (h *hyphenation) survey() {
	h.seen = map[string]bool{}
	breaks := map[[2]string]bool{}
	for above, below := range linePairs(h.text) {
		if left := strings.ToLower(brokenWord(above.text)); left != "" {
			right := strings.ToLower(leading(below.text, inWord))
			breaks[[2]string{left, right}] = true
			for _, spelling := range []string{left, right, left + right, left + "-" + right} {
				h.seen[spelling] = false
			}
		}
	}
	afterBreak := false
	for l := range lines(h.text) {
		unbroken := l.text
		if afterBreak {
			unbroken = strings.TrimLeftFunc(unbroken, inWord)
		}
		if afterBreak = brokenWord(l.text) != ""; afterBreak {
			unbroken = strings.TrimRightFunc(strings.TrimRightFunc(unbroken, isHyphen), inWord)
		}
		h.noteWords(strings.ToLower(unbroken))
	}
	compounds, splits := 0, 0
	for halves := range breaks {
		if h.seen[halves[0]+"-"+halves[1]] {
			compounds++
		} else if h.seen[halves[0]+halves[1]] {
			splits++
		}
	}
	h.onlyCompounds = compounds > 2*splits
}

func (h *hyphenation) noteWords(text string) {
	for compound := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && !inWord(r) }) {
		previous := ""
		for word := range strings.SplitSeq(compound, "-") {
			h.note(word)
			if previous != "" {
				h.note(previous + "-" + word)
			}
			previous = word
		}
	}
}

func (h *hyphenation) note(spelling string) {
	if seen, wanted := h.seen[spelling]; wanted && !seen {
		h.seen[spelling] = true
	}
}
