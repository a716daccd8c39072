package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	deepestSplit = 8 // columns within columns, and bands of them down a page
	mostGutters  = 8 // places tried in each stretch
	fewestLines  = 3 // on each side of a gutter
)

// columnsOf orders rows for reading. It gives each column, and each full-width stretch between them, as its own rows.
func columnsOf(rows []row, depth int) [][]row {
	if len(rows) == 0 {
		return nil
	}
	if depth < deepestSplit {
		for _, x := range gutterCandidates(rows) {
			for start := 0; start < len(rows); start++ {
				end := start
				for end < len(rows) && !slices.ContainsFunc(rows[end], func(r run) bool { return r.left < x && r.right > x }) {
					end++
				}
				if left, right := splitAt(rows[start:end], x); areColumns(left, right) {
					return slices.Concat(columnsOf(rows[:start], depth+1), columnsOf(rowsOf(left), depth+1),
						columnsOf(rowsOf(right), depth+1), columnsOf(rows[end:], depth+1))
				}
				start = end
			}
		}
	}
	return [][]row{rows}
}

// gutterCandidates gives the places just left of where many runs start, the most used first.
func gutterCandidates(rows []row) []float64 {
	const grain = 3 // points
	starts := map[float64]int{}
	for _, r := range slices.Concat(rows...) {
		starts[(math.Floor(r.left/grain)-1)*grain]++
	}
	places := slices.SortedFunc(maps.Keys(starts), func(a, b float64) int {
		return cmp.Or(cmp.Compare(starts[b], starts[a]), cmp.Compare(a, b))
	})
	return places[:min(len(places), mostGutters)]
}

func splitAt(rows []row, x float64) (left, right []run) {
	for _, r := range slices.Concat(rows...) {
		if r.left < x {
			left = append(left, r)
		} else {
			right = append(right, r)
		}
	}
	return left, right
}

// areColumns tells columns from a table. Both sides are prose, or they are phrases that the page
// draws one side after the other, as in a pleading's caption.
func areColumns(left, right []run) bool {
	const proseBytes, phraseBytes = 25, 10
	if len(left) < fewestLines || len(right) < fewestLines {
		return false
	}
	leftTop, rightTop := slices.MinFunc(left, fromTop), slices.MinFunc(right, fromTop)
	leftEnd, rightEnd := slices.MaxFunc(left, fromTop), slices.MaxFunc(right, fromTop)
	if leftEnd.baseline > rightTop.baseline || rightEnd.baseline > leftTop.baseline {
		return false // One is above the other.
	}
	labels := 0
	for _, r := range left {
		if strings.HasSuffix(r.text, ":") {
			labels++
		}
	}
	length := min(typicalLength(left), typicalLength(right))
	return 2*labels < len(left) && (length >= proseBytes || length >= phraseBytes && drawnInTurn(left, right))
}

// drawnInTurn reports whether the page draws most of the right side in one go. A table is drawn row by row.
func drawnInTurn(left, right []run) bool {
	onLeft := map[int]bool{}
	for _, r := range left {
		onLeft[r.order] = true
	}
	crossings := 0
	for _, r := range right {
		if onLeft[r.order-1] {
			crossings++
		}
	}
	return 3*crossings <= min(len(left), len(right))
}

func typicalLength(runs []run) float64 {
	lengths := make([]float64, len(runs))
	for i, r := range runs {
		lengths[i] = float64(len(r.text))
	}
	return median(lengths)
}
