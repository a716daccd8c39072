package document

import (
	"bytes"
	"slices"
	"strings"

	"chatie-local/document/internal/running"
)

// blankRunningLines overwrites running headers and footers with spaces, in a text whose pages end with form feeds.
// Offsets hold, and a sentence runs on from one page to the next. One of each stays, to be read once.
func blankRunningLines(text string) string {
	if !strings.Contains(text, "\f") {
		return text
	}
	blanked := []byte(text)
	var keptLines []line
	for _, edges := range pageEdges(text) {
		texts := make([][]string, len(edges))
		for page, edge := range edges {
			for _, l := range edge {
				texts[page] = append(texts[page], l.text)
			}
		}
		copies := map[string][]line{}
		for page, keys := range running.Find(texts) {
			for i, key := range keys {
				copies[key] = append(copies[key], edges[page][i])
			}
		}
		for _, same := range copies {
			kept := max(0, slices.IndexFunc(same, func(l line) bool { return endsWithStop(text[:l.start]) }))
			keptLines = append(keptLines, same[kept])
			for _, l := range slices.Delete(same, kept, kept+1) {
				blankLine(blanked, text, l)
			}
		}
	}
	for _, l := range keptLines { // It stays apart from the body, even if the line between them has gone.
		if after := blanked[l.start+len(l.text):]; bytes.HasPrefix(after, []byte("   ")) {
			copy(after, "\n\n\n")
		}
	}
	return string(blanked)
}

// pageEdges gives the top lines and the bottom lines of each page, outermost first.
func pageEdges(text string) (edges [2][][]line) {
	start := 0
	for page := range strings.SplitSeq(text, "\f") {
		all := slices.Collect(lines(page))
		for i := range all {
			all[i].start += start
		}
		for side := range edges {
			edges[side] = append(edges[side], slices.Clone(all[:min(running.Depth, len(all)/2)]))
			slices.Reverse(all)
		}
		start += len(page) + 1
	}
	return edges
}

func endsWithStop(text string) bool {
	text = strings.TrimRight(text, closers+" \t\r\n\f")
	return text == "" || strings.ContainsRune(stops, lastRune(text))
}

// blankLine also takes the blank lines around l, so that no paragraph seems to end there.
func blankLine(blanked []byte, text string, l line) {
	start, end := l.start, l.start+len(l.text)
	for start > 0 && text[start-1] <= ' ' {
		start--
	}
	for end < len(text) && text[end] <= ' ' {
		end++
	}
	for i := start; i < end; i++ {
		blanked[i] = ' '
	}
	if end < len(text) && blanked[end] != ' ' { // Unless the next line is blanked too.
		blanked[end-1] = '\n'
	}
}
