package document

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Sizes in bytes for cutting a long sentence.
const (
	maxWindow = 1000
	maxSpan   = 150 // the longest span that is sure to be whole in its owner
	cutMargin = 40  // the least context between such a span and a cut edge
	cutReach  = 120 // how far back a cut looks for punctuation or a space
)

// part is a range of a block's text. It owns the spans that start in [ownsFrom, ownsTo) and end by lastEnd.
type part struct{ start, end, ownsFrom, ownsTo, lastEnd int }

func (p part) owns(start, end int) bool {
	return start >= p.ownsFrom && start < p.ownsTo && end <= p.lastEnd
}

// parts yields the sentence text[start:end] whole, or in overlapping parts if it is too long.
func parts(text string, start, end int) iter.Seq[part] {
	return func(yield func(part) bool) {
		start, ownsFrom := start, start
		for end-start > maxWindow {
			cut := cutBefore(text, start+maxWindow)
			handover := cut - maxSpan - cutMargin
			if !yield(part{start, cut, ownsFrom, handover, cut - 1}) {
				return
			}
			start, ownsFrom = skipSpace(text, cutBefore(text, handover-cutMargin-1)), handover
		}
		yield(part{start, end, ownsFrom, end + 1, end})
	}
}

// cutBefore finds the best place to cut at or shortly before limit. It is never just after a space.
func cutBefore(text string, limit int) int {
	best, bestRank := limit, -1
	for i := limit; i > limit-cutReach; i-- {
		if !utf8.RuneStart(text[i]) || text[i-1] == ' ' {
			continue
		}
		if rank := cutRank(lastRune(text[:i]), text[i] == ' '); rank > bestRank {
			best, bestRank = i, rank
		}
	}
	return best
}

func cutRank(after rune, beforeSpace bool) int {
	switch {
	case after == '；' || beforeSpace && strings.ContainsRune(";.", after):
		return 3
	case strings.ContainsRune("，：、", after) || beforeSpace && strings.ContainsRune(",:", after):
		return 2
	case beforeSpace:
		return 1
	}
	return 0
}

func skipSpace(text string, i int) int {
	if i < len(text) && text[i] == ' ' {
		return i + 1
	}
	return i
}
