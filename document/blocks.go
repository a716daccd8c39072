package document

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// block is a paragraph, heading, item or row with its lines joined. No sentence runs from one block into the next.
type block struct {
	text            string
	anchors         anchors
	startsParagraph bool
}

// anchor ties a byte of a block's text to one of the document. The two then run in step up to the next anchor.
type anchor struct{ text, source int }

type anchors []anchor

func (a anchors) source(offset int) int {
	nearest := a[sort.Search(len(a), func(i int) bool { return a[i].text > offset })-1]
	return nearest.source + offset - nearest.text
}

// nearLines is how many lines on each side of a break are weighed in deciding whether it is a wrap.
const nearLines = 6

// blocks yields the blocks of text in order.
func blocks(text string) iter.Seq[block] {
	return func(yield func(block) bool) {
		layout, hyphens := measureLayout(text), hyphenation{text: text}
		var open blockBuilder
		var first line // the open block's first line, after any that only lead in
		for near, i := range neighbourhoods(text) {
			below := near[i]
			switch {
			case i == 0:
				first, open.startsParagraph = below, true
			case near[i-1] == first && leadsIn(first.text, below.text):
				open.join(first, below, &hyphens)
				first = below
			case layout.continues(first, near, i):
				open.join(near[i-1], below, &hyphens)
			default:
				if !yield(open.block()) {
					return
				}
				first, open = below, blockBuilder{startsParagraph: below.blanks > 0}
			}
			open.add(below)
		}
		if len(open.text) > 0 {
			yield(open.block())
		}
	}
}

// neighbourhoods yields each line as an index into the lines around it.
func neighbourhoods(text string) iter.Seq2[[]line, int] {
	return func(yield func([]line, int) bool) {
		near, i := make([]line, 0, 2*nearLines+1), 0
		for l := range lines(text) {
			if near = append(near, l); len(near)-i <= nearLines {
				continue
			}
			if !yield(near, i) {
				return
			}
			if i < nearLines {
				i++
			} else {
				near = near[:copy(near, near[1:])]
			}
		}
		for i < len(near) && yield(near, i) {
			i++
		}
	}
}

type blockBuilder struct {
	text            []byte
	anchors         anchors
	startsParagraph bool
}

func (b *blockBuilder) block() block { return block{string(b.text), b.anchors, b.startsParagraph} }

// add appends a line, with one space for each run of whitespace in it.
func (b *blockBuilder) add(l line) {
	b.text = slices.Grow(b.text, len(l.text))
	for rest := l.text; rest != ""; {
		b.anchors = append(b.anchors, anchor{len(b.text), l.start + len(l.text) - len(rest)})
		tidy := tidyLength(rest)
		b.text = append(b.text, rest[:tidy]...)
		if rest = strings.TrimLeftFunc(rest[tidy:], unicode.IsSpace); rest != "" {
			b.text = append(b.text, ' ')
		}
	}
}

// tidyLength measures a trimmed text up to its first whitespace that is not one plain space.
func tidyLength(text string) int {
	afterSpace := false
	for i, r := range text {
		isSpace := unicode.IsSpace(r)
		if isSpace && afterSpace {
			return i - 1
		}
		if isSpace && r != ' ' {
			return i
		}
		afterSpace = isSpace
	}
	return len(text)
}

// join writes what stands for the break between two lines: a space, nothing, or the loss of a hyphen.
func (b *blockBuilder) join(above, below line, hyphens *hyphenation) {
	switch {
	case hyphens.splitsWord(above.text, below.text):
		b.text = b.text[:len(b.text)-utf8.RuneLen(lastRune(above.text))]
	case needsSpace(above.text, below.text):
		b.text = append(b.text, ' ')
	}
}

func needsSpace(above, below string) bool {
	last, first := lastRune(above), firstRune(below)
	if isCJK(last) && isCJK(first) {
		return false
	}
	if isHyphen(last) || last == '–' || last == '—' {
		standsAlone := strings.Trim(trailing(above, inToken), "-‐–—") == ""
		return standsAlone || isHyphen(last) && suspends(below)
	}
	// Chinese wraps anywhere: next to a number, a quotation mark or a foreign word too.
	around := trailing(above, isNotSpace) + leading(below, isNotSpace)
	isChinese := strings.ContainsFunc(around, isCJK) && !strings.Contains(above, " ")
	return !isChinese || inWord(last) && inWord(first)
}

func isNotSpace(r rune) bool { return !unicode.IsSpace(r) }
