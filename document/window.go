package document

import (
	"iter"
	"sort"
	"unicode/utf8"

	"chatie-local/record"
)

// Window is one sentence, or one of the overlapping parts of a very long one.
type Window struct {
	// Text is the sentence as the model reads it: trimmed and unwrapped, with one space for each run of whitespace
	// and words hyphenated across lines rejoined.
	Text string
	// StartsParagraph is true for the first window of a paragraph, list or table.
	StartsParagraph bool

	document *Document
	anchors  anchors
	part     part
	// The window begins at sourceStart in the document's bytes, which is runeStart in its code points.
	sourceStart, runeStart int
}

// Windows yields the document's windows in order, skipping stretches with no letter, digit or symbol.
func (d *Document) Windows() iter.Seq[Window] {
	return func(yield func(Window) bool) {
		sourceStart, runeStart, startsParagraph := 0, 0, false
		for b := range blocks(blankRunningLines(d.Text)) {
			startsParagraph = startsParagraph || b.startsParagraph
			for start, end := range sentences(b.text) {
				for p := range parts(b.text, start, end) {
					text := b.text[p.start:p.end]
					if !hasContent(text) {
						continue
					}
					next := b.anchors.source(p.start)
					runeStart += utf8.RuneCountInString(d.Text[sourceStart:next])
					sourceStart = next
					if !yield(Window{text, startsParagraph, d, b.anchors, p, sourceStart, runeStart}) {
						return
					}
					startsParagraph = false
				}
			}
		}
	}
}

// Mention gives the document's own text for a byte range of w.Text.
func (w Window) Mention(start, end int) record.Mention {
	from, to := w.sourceOffset(start), w.sourceEnd(end)
	to = max(from, to)
	text := w.document.Text[from:to]
	runeStart := w.runeStart + utf8.RuneCountInString(w.document.Text[w.sourceStart:from])
	mention := record.Mention{
		Text:    text,
		Offsets: &record.Offsets{Start: runeStart, End: runeStart + utf8.RuneCountInString(text)},
		Page:    w.document.pageAt(from),
	}
	if value := w.Text[start:end]; value != text {
		mention.Normalized = value
	}
	return mention
}

// Locate gives the byte range of w.Text for code-point offsets in the document, if they lie wholly inside the window.
func (w Window) Locate(o record.Offsets) (start, end int, ok bool) {
	source := w.document.Text[w.sourceStart:w.sourceEnd(len(w.Text))]
	if o.Start < w.runeStart || o.End <= o.Start || o.End-w.runeStart > len(source) {
		return 0, 0, false
	}
	from, _ := byteOffset(source, o.Start-w.runeStart)
	to, inside := byteOffset(source, o.End-w.runeStart)
	if !inside {
		return 0, 0, false
	}
	start, end = w.textOffset(w.sourceStart+from), w.textOffset(w.sourceStart+to)
	return start, end, start < end
}

// Owns reports whether this window, and not an overlapping one, reports a byte range of w.Text.
// Each span of up to 150 bytes has exactly one owner, in which it is whole and away from a cut edge.
func (w Window) Owns(start, end int) bool {
	return w.part.owns(w.part.start+start, w.part.start+end)
}

func (w Window) sourceOffset(offset int) int { return w.anchors.source(w.part.start + offset) }

// sourceEnd maps the end of a range. It leaves out what was dropped after the last character, such as a wrap's hyphen.
func (w Window) sourceEnd(end int) int {
	if end == 0 || w.Text[end-1] == ' ' {
		return w.sourceOffset(end)
	}
	return w.sourceOffset(end-1) + 1
}

func (w Window) textOffset(source int) int {
	return sort.Search(len(w.Text), func(i int) bool { return w.sourceOffset(i) >= source })
}

// byteOffset finds the end of the first n code points of s.
func byteOffset(s string, n int) (offset int, ok bool) {
	for i := range s {
		if n == 0 {
			return i, true
		}
		n--
	}
	return len(s), n == 0
}
