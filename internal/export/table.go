package export

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"chatie-local/internal/textfile"
	"chatie-local/record"
)

// maxColumnWidth keeps one long value from pushing every row off the screen. A longer value is
// written whole, and only its own row is out of line.
const maxColumnWidth = 60

func writeTable(w io.Writer, j *job) error {
	separator := ""
	return j.each(func(r *record.Record) error {
		_, err := io.WriteString(w, separator+documentTable(r))
		separator = "\n"
		return err
	})
}

func documentTable(r *record.Record) string {
	var out strings.Builder
	out.WriteString(printable(r.ID))
	if !whole(r) {
		fmt.Fprintf(&out, " (%s)", printable(string(r.Status)))
	}
	out.WriteByte('\n')
	for _, problem := range r.Problems {
		fmt.Fprintf(&out, "  problem: %s\n", printable(problem))
	}
	if foundNothing(r) {
		out.WriteString("  nothing found\n")
	}
	var tables []string
	for _, rows := range [][][]string{entityRows(r.Entities), relationRows(r.Relations), eventRows(r.Events)} {
		if len(rows) > 1 {
			tables = append(tables, align(rows))
		}
	}
	return out.String() + strings.Join(tables, "\n")
}

func foundNothing(r *record.Record) bool {
	return r.Len() == 0 && r.Status != record.Failed
}

func entityRows(entities []record.Entity) [][]string {
	rows := [][]string{{"ENTITY", "TYPE", "ATTRIBUTES", "PAGE", "CONFIDENCE"}}
	for _, e := range entities {
		rows = append(rows, []string{e.Value(), e.Type, attributeList(e.Attributes), countCell(e.Page), confidenceCell(e.Confidence)})
	}
	return rows
}

func relationRows(relations []record.Relation) [][]string {
	rows := [][]string{{"SUBJECT", "RELATION", "OBJECT", "QUALIFIERS", "ATTRIBUTES", "PAGE", "CONFIDENCE"}}
	for _, r := range relations {
		rows = append(rows, []string{
			r.Subject.Value(), r.Predicate, r.Object.Value(), pairList(r.Qualifiers, record.Mention.Value),
			attributeList(r.Attributes), countCell(r.Page), confidenceCell(r.Confidence),
		})
	}
	return rows
}

// eventRows gives each event a row, with its arguments in the rows below.
func eventRows(events []record.Event) [][]string {
	rows := [][]string{{"EVENT", "ROLE", "VALUE", "ATTRIBUTES", "PAGE", "CONFIDENCE"}}
	for _, e := range events {
		role, trigger := "", ""
		if e.Trigger != nil {
			role, trigger = "(trigger)", e.Trigger.Value()
		}
		rows = append(rows, []string{e.Type, role, trigger, attributeList(e.Attributes), countCell(e.Page), confidenceCell(e.Confidence)})
		for _, a := range e.Arguments {
			rows = append(rows, []string{"", a.Role, a.Value(), "", countCell(a.Page), confidenceCell(a.Confidence)})
		}
	}
	return rows
}

func attributeList(attributes record.Attributes) string {
	return pairList(attributes, func(option string) string { return option })
}

// pairList writes a map as "a: x; b: y".
func pairList[V any](values map[string]V, text func(V) string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, name+": "+text(values[name]))
	}
	return strings.Join(pairs, "; ")
}

// countCell is for numbers that count from 1.
func countCell(number int) string {
	if number == 0 {
		return ""
	}
	return strconv.Itoa(number)
}

func confidenceCell(confidence float64) string {
	if confidence == 0 {
		return ""
	}
	return strconv.FormatFloat(confidence, 'f', 2, 64)
}

// align pads by width on a terminal, and leaves out columns with nothing below the heading.
func align(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	used := make([]bool, len(widths))
	for i, row := range rows {
		for column := range row {
			row[column] = printable(row[column])
			widths[column] = max(widths[column], min(uniseg.StringWidth(row[column]), maxColumnWidth))
			used[column] = used[column] || i > 0 && row[column] != ""
		}
	}
	var out strings.Builder
	for _, row := range rows {
		padding := 0
		for column, cell := range row {
			if !used[column] {
				continue
			}
			if cell == "" {
				padding += 2 + widths[column]
				continue
			}
			out.WriteString(strings.Repeat(" ", padding+2) + cell)
			padding = max(0, widths[column]-uniseg.StringWidth(cell))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// printable also keeps text on one line.
func printable(text string) string {
	return textfile.Printable(strings.Join(strings.Fields(text), " "))
}
