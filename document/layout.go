package document

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	widestWrap    = 200 // characters; nobody wraps at more
	shortestProse = 30  // bytes; a shorter line says nothing about wrapping
	proseWidth    = 50  // bytes; narrower lines with no full stop are a list
)

// layout is what a whole text shows about its line breaks.
type layout struct {
	// doubleSpaced means that one blank line is only a line break.
	doubleSpaced bool
	// wrapped means that most of the text is in lines short enough to have been wrapped.
	wrapped bool
	// margin, if not 0, is the column at which a program wrapped the text: it broke only where the next word did not fit.
	margin int
}

func measureLayout(text string) layout {
	var count, adjacent, spacedWraps, longBytes, widest int
	var above line
	for below := range lines(text) {
		count++
		widest = max(widest, wrapWidth(below))
		if below.width > widestWrap {
			longBytes += len(below.text)
		}
		if below.blanks == 0 && count > 1 {
			adjacent++
		}
		if below.blanks == 1 && looksWrapped(above, below) {
			spacedWraps++
		}
		above = below
	}
	l := layout{wrapped: 2*longBytes < len(text)}
	l.doubleSpaced = l.wrapped && spacedWraps > 10*adjacent && 10*spacedWraps >= count
	if widest <= widestWrap && wrapsAt(widest, text) {
		l.margin = widest
	}
	return l
}

// wrapsAt reports whether nearly all the long lines that stop in mid-sentence had no room for the next word.
func wrapsAt(margin int, text string) bool {
	const fewest = 5
	full, roomy := 0, 0
	for above, below := range linePairs(text) {
		if below.blanks > 1 || 4*above.width < 3*margin || !looksWrapped(above, below) {
			continue
		}
		if widthWithNextWord(above, below) > margin {
			full++
		} else {
			roomy++
		}
	}
	return full >= fewest && full > 20*roomy
}

func looksWrapped(above, below line) bool {
	return above.width <= widestWrap && len(above.text) >= shortestProse && runsOn(above, below)
}

// wrapWidth is a line's width, or 0 if it is one word, which may overrun any margin.
func wrapWidth(l line) int {
	if !strings.ContainsFunc(l.text, func(r rune) bool { return !inToken(r) }) {
		return 0
	}
	return l.width
}

func widthWithNextWord(above, below line) int {
	return above.width + 1 + utf8.RuneCountInString(leading(below.text, inToken))
}

// runsOn reports whether the break between two lines looks like the middle of a sentence.
func runsOn(above, below line) bool {
	last, first := lastRune(above.text), firstRune(below.text)
	if isCJK(last) && isCJK(first) {
		return unicode.IsLetter(last) || last == '，' || last == '、'
	}
	kind, _ := marker(below.text)
	return kind == 0 && unicode.IsLower(first) && (unicode.IsLetter(last) || last == ',' || isHyphen(last))
}

// leftOpen reports whether a line ends where no heading or item would.
func leftOpen(text string) bool {
	word := trailing(text, inToken)
	return connectives.has(word) && word != "A" || brokenWord(text) != "" && len(text) >= shortestProse
}

// startsParagraph reports whether blank lines set a line apart from the one above.
func (l layout) startsParagraph(below line) bool {
	return below.blanks > 1 || below.blanks == 1 && !l.doubleSpaced
}

// continues reports whether near[i] goes on with the block that starts with first. near holds the lines around it.
// Where the signs are even it joins, because a window that is too long costs less than a name cut in two.
func (l layout) continues(first line, near []line, i int) bool {
	above, below := near[i-1], near[i]
	switch {
	case l.startsParagraph(below):
		// A page can end in mid-sentence.
		return l.wrapped && l.margin == 0 && len(above.text) >= proseWidth && runsOn(above, below) && above != first
	case startsItem(first, above, below):
		return false
	case l.margin > 0:
		return widthWithNextWord(above, below) > l.margin || leftOpen(above.text)
	case leftOpen(above.text):
		return true
	}
	width, hasStop := l.paragraphAround(near, i)
	if width > widestWrap {
		return false
	}
	// Proportional type and indents leave a full line well short of the longest.
	reach := widthWithNextWord(above, below)
	if runsOn(above, below) && l.wrapped && len(above.text) >= proseWidth {
		return 2*reach > width
	}
	// Titles and parties' names are set in capitals, and wrap with no full stop to show it.
	return 4*reach > 3*width && (hasStop || l.wrapped && inCapitals(above.text) && inCapitals(below.text))
}

// inCapitals allows for a small word such as "v." or "dba".
func inCapitals(text string) bool {
	upper, lower := 0, 0
	for _, r := range text {
		if unicode.IsUpper(r) {
			upper++
		} else if unicode.IsLower(r) {
			lower++
		}
	}
	return upper > 4*lower
}

// leadsIn reports whether a block's first line is only a marker or a field name, and so belongs with the next.
func leadsIn(above, below string) bool {
	return isBareMarker(above) || labelLength(above) == len(above) && labelLength(below) == 0 && cellDividers(below) == 0
}

// startsItem reports whether below is the next item, field or row after the one that first began.
func startsItem(first, above, below line) bool {
	if strings.HasPrefix(first.text, "#") && above == first {
		if kind, _ := marker(first.text); kind != 0 {
			return true // A Markdown heading is one line.
		}
	}
	if kind, _ := marker(below.text); kind != 0 {
		if firstKind, _ := marker(first.text); kind == firstKind {
			return true
		}
	}
	if dividers := cellDividers(below.text); dividers > 0 && above == first && dividers == cellDividers(above.text) {
		return true
	}
	return labelLength(below.text) > 0 && labelLength(first.text) > 0 && !leftOpen(above.text) &&
		!strings.ContainsRune(",;，；", lastRune(above.text))
}

// paragraphAround gives the width of the paragraph around near[i], and whether a sentence ends in the rest of it.
func (l layout) paragraphAround(near []line, i int) (width int, hasStop bool) {
	for j := i - 1; j >= 0; j-- {
		width = max(width, wrapWidth(near[j]))
		if l.startsParagraph(near[j]) {
			break
		}
	}
	for j := i; j < len(near) && (j == i || !l.startsParagraph(near[j])); j++ {
		width = max(width, wrapWidth(near[j]))
		hasStop = hasStop || holdsStop(near[j].text)
	}
	return width, hasStop
}

func holdsStop(text string) bool {
	_, length := marker(text)
	text = strings.TrimRight(text[length:], closers)
	if strings.ContainsRune(".!?;:", lastRune(text)) || strings.Contains(text, "。") {
		return true
	}
	before, _, found := strings.Cut(text, ". ")
	return found && len(trailing(before, unicode.IsLower)) > 2
}
