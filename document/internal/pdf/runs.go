package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/responses"
)

type char = responses.GetPageTextStructuredChar

// run is text on one line with no wide gap in it. Positions are in points, with y growing upwards.
type run struct {
	text                          string
	left, right, baseline, height float64
	order                         int // in which the page draws it
}

// row is the runs of one line, from left to right.
type row []run

func runeOf(c *char) rune {
	r, _ := utf8.DecodeRuneInString(c.Text)
	switch {
	case r == 2 || r == 0xFFFE: // PDFium's mark for a hyphen at the end of a line.
		return '-'
	case r == 0xF0B7 || r == 0xF0A7: // The bullets of the Symbol and Wingdings fonts.
		return '•'
	case unicode.IsControl(r) && !unicode.IsSpace(r):
		return unicode.ReplacementChar
	}
	return r
}

// layOut gives the rows of text in the page's main direction, and those in all others.
func layOut(chars []*char) (rows, turned []row) {
	const step = math.Pi / 12 // A skewed scan's text still has one direction.
	byTurn, turn, main := map[int][]*char{}, 0, 0
	for _, c := range chars {
		if !unicode.IsSpace(runeOf(c)) {
			turn = int(math.Round(c.Angle/step)) % 24
		}
		if byTurn[turn] = append(byTurn[turn], c); len(byTurn[turn]) > len(byTurn[main]) {
			main = turn
		}
	}
	for _, turn := range slices.Sorted(maps.Keys(byTurn)) {
		runs := runsOf(byTurn[turn], float64(turn)*step)
		if turn == main {
			rows = rowsOf(withoutLineNumbers(runs))
		} else {
			turned = append(turned, rowsOf(runs)...)
		}
	}
	return rows, turned
}

// upright turns a character's box so that its text runs from left to right.
func upright(box responses.CharPosition, sin, cos float64) responses.CharPosition {
	x, y, width, height := (box.Left+box.Right)/2, (box.Top+box.Bottom)/2, box.Right-box.Left, box.Top-box.Bottom
	x, y = x*cos-y*sin, x*sin+y*cos
	if math.Abs(sin) > math.Abs(cos) {
		width, height = height, width
	}
	return responses.CharPosition{Left: x - width/2, Right: x + width/2, Bottom: y - height/2, Top: y + height/2}
}

func runsOf(chars []*char, angle float64) []run {
	sin, cos := math.Sincos(angle)
	var runs []run
	var open run
	var text []rune
	var bottoms []float64
	finish := func() {
		if len(bottoms) > 0 {
			open.text, open.baseline, open.order = strings.TrimSpace(string(text)), median(bottoms), len(runs)
			runs = append(runs, open)
		}
		text, bottoms = text[:0], bottoms[:0]
	}
	for _, c := range chars {
		r := runeOf(c)
		if unicode.IsSpace(r) {
			if r == '\n' {
				finish()
			} else if len(text) > 0 && text[len(text)-1] != ' ' {
				text = append(text, ' ')
			}
			continue
		}
		box := upright(c.PointPosition, sin, cos)
		if len(bottoms) > 0 && !open.takes(box, text, bottoms[len(bottoms)-1]) {
			finish()
		}
		if len(bottoms) == 0 {
			open = run{left: box.Left, right: box.Right}
		}
		open.left, open.right, open.height = min(open.left, box.Left), max(open.right, box.Right), max(open.height, box.Top-box.Bottom)
		text, bottoms = append(text, r), append(bottoms, box.Bottom)
	}
	finish()
	return runs
}

// takes reports whether the next character is near enough to belong to the run, whose text so far is given.
func (r run) takes(box responses.CharPosition, text []rune, lastBottom float64) bool {
	height := max(r.height, box.Top-box.Bottom)
	gap := max(box.Left-r.right, r.left-box.Right)
	if len(text) <= 3 && unicode.IsDigit(text[0]) && text[len(text)-1] == ' ' {
		return false // It may be a line number.
	}
	// A typewriter's space is as wide as a letter.
	twoLetters := 2 * (r.right - r.left) / float64(len(text))
	return gap < min(max(height, twoLetters), 1.6*height) && math.Abs(box.Bottom-lastBottom) < 1.1*height
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func fromTop(a, b run) int { return cmp.Compare(b.baseline, a.baseline) }

func rowsOf(runs []run) []row {
	slices.SortStableFunc(runs, fromTop)
	var rows []row
	for len(runs) > 0 {
		n := 1
		for n < len(runs) && runs[0].baseline-runs[n].baseline < 0.7*max(runs[0].height, runs[n].height) {
			n++
		}
		slices.SortStableFunc(runs[:n], func(a, b run) int { return cmp.Compare(a.left, b.left) })
		rows, runs = append(rows, runs[:n:n]), runs[n:]
	}
	return rows
}

// text divides a table's cells with tabs.
func (r row) text() string {
	var text strings.Builder
	for i, next := range r {
		if i > 0 {
			switch gap, height := next.left-r[i-1].right, max(next.height, r[i-1].height); {
			case gap > 2*height:
				text.WriteByte('\t')
			case gap > 0.2*height:
				text.WriteByte(' ')
			}
		}
		text.WriteString(next.text)
	}
	return text.String()
}

// withoutLineNumbers drops the count that runs down the margin of pleadings and transcripts:
// at least ten numbers from 1, evenly spaced, to the left of the text beside them.
func withoutLineNumbers(runs []run) []run {
	const fewest, leastHeight = 10, 400 // Points: a table's row numbers seldom fill so much of a page.
	slices.SortStableFunc(runs, fromTop)
	var column []run
	for _, r := range runs {
		if r.text == "1" && len(column) < fewest && (len(column) == 0 || r.left < column[0].right) {
			column = append(column[:0], r)
		} else if len(column) > 0 && r.text == strconv.Itoa(len(column)+1) && math.Abs(r.right-column[0].right) < 2*r.height {
			column = append(column, r)
		}
	}
	if len(column) < fewest || column[0].baseline-column[len(column)-1].baseline < leastHeight {
		return runs
	}
	top, last := column[0], column[len(column)-1]
	pitch := (top.baseline - last.baseline) / float64(len(column)-1)
	isNumber := map[int]bool{}
	for i, r := range column {
		if math.Abs(top.baseline-float64(i)*pitch-r.baseline) > pitch/2 {
			return runs
		}
		isNumber[r.order] = true
	}
	if slices.ContainsFunc(runs, func(r run) bool {
		return !isNumber[r.order] && r.left < last.left && r.baseline <= top.baseline && r.baseline >= last.baseline
	}) {
		return runs
	}
	return slices.DeleteFunc(runs, func(r run) bool { return isNumber[r.order] })
}
