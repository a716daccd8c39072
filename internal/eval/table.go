package eval

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"chatie-local/internal/privatefile"
	"chatie-local/internal/textfile"
)

// table is what the terminal and the HTML report both show. Its first Labels columns are text, the rest numbers.
type table struct {
	Title  string
	Labels int
	Header []string
	Rows   [][]string
}

// WriteJSON writes the results as an array. They hold document text.
func WriteJSON(w io.Writer, results []Result) error {
	return privatefile.JSON(results)(w)
}

// WriteTable writes the results for a terminal, with no document text.
func WriteTable(w io.Writer, results []Result) error {
	var blocks []string
	for _, t := range tables(results) {
		blocks = append(blocks, t.text())
	}
	if notes := Notes(results); len(notes) > 0 {
		blocks = append(blocks, "Notes\n"+strings.Join(notes, "\n")+"\n")
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

// Notes lists the notes of all results, each after its run's name.
func Notes(results []Result) []string {
	var notes []string
	for _, r := range results {
		for _, note := range r.Notes {
			notes = append(notes, textfile.Printable(r.Name)+": "+note)
		}
	}
	return notes
}

func tables(results []Result) []table {
	runs := table{Title: "Runs", Labels: 2, Header: []string{
		"run", "task", "records", "held back", "valid JSON", "conformance", "ECE", "seconds",
	}}
	mistakes := table{Title: "Errors", Labels: 1, Header: []string{"run"}}
	for _, kind := range (Errors{}).named() {
		mistakes.Header = append(mistakes.Header, kind.Name)
	}
	for _, r := range results {
		ece, seconds := "-", "-"
		if r.Calibration != nil {
			ece = fmt.Sprintf("%.3f", r.Calibration.ECE)
		}
		if r.Seconds > 0 {
			seconds = fmt.Sprintf("%.1f", r.Seconds)
		}
		runs.Rows = append(runs.Rows, []string{
			r.Name, string(r.Task), strconv.Itoa(r.Records.Scored), strconv.Itoa(r.HeldBack),
			percent(r.ValidJSON), percent(r.Conformance), ece, seconds,
		})
		row := []string{r.Name}
		for _, kind := range r.Errors.named() {
			row = append(row, strconv.Itoa(kind.Count))
		}
		mistakes.Rows = append(mistakes.Rows, row)
	}
	scores := measureTable("Scores", "metric", results, func(r Result) []Measure { return append([]Measure{r.Headline}, r.Others...) })
	return []table{
		scores, runs, mistakes,
		measureTable("By type", "type", results, func(r Result) []Measure { return r.ByType }),
		measureTable("By complexity", "complexity", results, func(r Result) []Measure { return r.ByComplexity }),
	}
}

// measureTable puts the runs' rows for one name next to each other.
func measureTable(title, column string, results []Result, pick func(Result) []Measure) table {
	t := table{Title: title, Labels: 2, Header: []string{column, "run", "precision", "recall", "F1", "95% interval", "gold", "predicted"}}
	order := map[string]int{}
	for _, r := range results {
		for _, m := range pick(r) {
			if _, seen := order[m.Name]; !seen {
				order[m.Name] = len(order)
			}
			precision, recall, f1, interval := "-", "-", "-", "-"
			if m.Predicted > 0 {
				precision = percent(m.Precision)
			}
			if m.Gold > 0 {
				recall, f1, interval = percent(m.Recall), percent(m.F1), percent(m.F1Interval.Low)+"-"+percent(m.F1Interval.High)
			}
			t.Rows = append(t.Rows, []string{m.Name, r.Name, precision, recall, f1, interval, strconv.Itoa(m.Gold), strconv.Itoa(m.Predicted)})
		}
	}
	slices.SortStableFunc(t.Rows, func(a, b []string) int { return order[a[0]] - order[b[0]] })
	return t
}

type namedErrors struct {
	Name string
	ErrorKind
}

func (e Errors) named() []namedErrors {
	return []namedErrors{{"wrong type", e.WrongType}, {"wrong boundary", e.WrongBoundary}, {"missed", e.Missed}, {"spurious", e.Spurious}}
}

func percent(rate float64) string { return fmt.Sprintf("%.1f", 100*rate) }

// text pads by display width, because text/tabwriter misaligns Chinese labels.
func (t table) text() string {
	rows := append([][]string{t.Header}, t.Rows...)
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(textfile.Printable(cell)))
		}
	}
	lines := []string{t.Title}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cell = textfile.Printable(cell)
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if cells[i] = padding + cell; i < t.Labels {
				cells[i] = cell + padding
			}
		}
		lines = append(lines, strings.Join(cells, "  "))
	}
	return strings.Join(lines, "\n") + "\n"
}
