package pdf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"chatie-local/document/internal/running"
)

// ligatures are one glyph in print, and would keep a name from matching its typed form.
var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

// assemble puts the margins' text after all the bodies, so that a sentence can run from one page to the next.
func assemble(pages []page) Text {
	margins := slices.Concat(takeRunningRows(pages), turnedText(pages))
	slices.SortStableFunc(margins, func(a, b Piece) int { return cmp.Compare(a.Page, b.Page) })
	var text Text
	for i, p := range pages {
		var body strings.Builder
		for _, column := range columnsOf(p.rows, 0) {
			writeColumn(&body, column)
		}
		text.Pieces = append(text.Pieces, Piece{body.String(), i + 1})
	}
	text.Pieces = append(text.Pieces, margins...)
	for i := range text.Pieces {
		text.Pieces[i].Text = ligatures.Replace(text.Pieces[i].Text)
	}
	text.Problems = slices.Concat(
		report(pages, func(p page) bool { return p.likelyScan }, "likely a scan, with little or no text; run OCR on the file"),
		report(pages, func(p page) bool { return p.garbled }, "the fonts do not say what their characters are; run OCR on the file"),
		report(pages, func(p page) bool { return p.damaged }, "damaged or too complex, and not read; save the file again from a viewer"),
	)
	return text
}

func marginPiece(text string, index int) Piece { return Piece{"\n\n" + text + "\n", index + 1} }

// takeRunningRows removes running headers and footers from the pages, and gives each once.
func takeRunningRows(pages []page) []Piece {
	var pieces []Piece
	seen := map[string]bool{}
	for range 2 { // The tops, and then with the rows reversed the bottoms.
		edges := make([][]string, len(pages))
		for i, p := range pages {
			for _, r := range p.rows[:min(running.Depth, len(p.rows))] {
				edges[i] = append(edges[i], r.text())
			}
		}
		for i, keys := range running.Find(edges) {
			// A margin is set apart from the body, which a table's repeated heading is not.
			rows, taken := pages[i].rows, len(keys)
			for taken > 0 && taken < len(rows) && pitch(rows, taken) < 2*rows[taken][0].height {
				taken--
			}
			for j, key := range keys[:taken] {
				if !seen[key] {
					seen[key] = true
					pieces = append(pieces, marginPiece(edges[i][j], i))
				}
			}
			pages[i].rows = rows[taken:]
			slices.Reverse(pages[i].rows)
		}
	}
	return pieces
}

// turnedText gives each page's text in other directions, unless an earlier page has the same.
func turnedText(pages []page) []Piece {
	var pieces []Piece
	seen := map[string]bool{"": true}
	for i, p := range pages {
		var text strings.Builder
		writeColumn(&text, p.turned)
		if !seen[text.String()] {
			seen[text.String()] = true
			pieces = append(pieces, marginPiece(strings.TrimSpace(text.String()), i))
		}
	}
	return pieces
}

// pitch is the distance from the row before rows[i], which is endless past the first and the last.
func pitch(rows []row, i int) float64 {
	if i < 1 || i >= len(rows) {
		return math.Inf(1)
	}
	return math.Abs(rows[i-1][0].baseline - rows[i][0].baseline)
}

// writeColumn writes a line for each row, and a blank line after each paragraph.
func writeColumn(out *strings.Builder, rows []row) {
	left, right := math.Inf(1), math.Inf(-1)
	for _, r := range rows {
		left, right = min(left, r[0].left), max(right, r[len(r)-1].right)
	}
	for i, r := range rows {
		text := r.text()
		out.WriteString(text + "\n")
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"'”’)`))
		hasStop := strings.ContainsRune(".!?。！？", last)
		isFull := right-r[len(r)-1].right < 0.15*(right-left)
		gap, isLast := pitch(rows, i+1), i+1 == len(rows)
		isApart := !isLast && gap > 1.25*min(pitch(rows, i), pitch(rows, i+2))
		isFarApart := !isLast && gap > 4*r[0].height
		if isFarApart || isApart && (hasStop || !isFull) || hasStop && !isFull {
			out.WriteByte('\n')
		}
	}
}

// report words one problem for all the pages that have it: "pages 2-4, 9: ...".
func report(pages []page, has func(page) bool, problem string) []string {
	var ranges []string
	noun := "page"
	for i := 0; i < len(pages); i++ {
		if !has(pages[i]) {
			continue
		}
		span := strconv.Itoa(i + 1)
		first := i
		for i+1 < len(pages) && has(pages[i+1]) {
			i++
		}
		if i > first {
			span += "-" + strconv.Itoa(i+1)
		}
		if ranges = append(ranges, span); i > first || len(ranges) > 1 {
			noun = "pages"
		}
	}
	if ranges == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s %s: %s", noun, strings.Join(ranges, ", "), problem)}
}
