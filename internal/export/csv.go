package export

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"

	"chatie-local/internal/graph"
	"chatie-local/record"
)

// excelRows is the most that a worksheet holds.
const excelRows = 1 << 20

var csvHeader = []string{
	"document", "status", "kind", "number", "label", "role", "text", "type", "start", "end",
	"object", "object_type", "object_start", "object_end", "qualifiers", "assertion", "attributes", "page", "confidence",
}

// csvRow is an entity, a relation, an event, an event's argument, or a word about the document.
type csvRow struct {
	kind        string
	number      int
	label, role string
	mention     record.Mention
	object      record.Mention
	qualifiers  map[string]record.Mention
	assertion   string
	attributes  record.Attributes
	page        int
	confidence  float64
}

func writeCSV(w io.Writer, j *job) error {
	// Without the BOM, Excel takes the file to be in the system's legacy encoding.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	if err := out.WriteAll([][]string{csvHeader}); err != nil {
		return err
	}
	written := 1
	err := j.each(func(r *record.Record) error {
		var lines [][]string
		for _, row := range csvRows(r) {
			lines = append(lines, row.cells(r))
		}
		written += len(lines)
		return out.WriteAll(lines)
	})
	j.losses.add("rows that are in the file, but past the last that Excel shows", written-excelRows)
	return err
}

func csvRows(r *record.Record) []csvRow {
	var rows []csvRow
	for _, problem := range r.Problems {
		rows = append(rows, csvRow{kind: "problem", mention: record.Mention{Text: problem}})
	}
	if foundNothing(r) {
		rows = append(rows, csvRow{kind: "nothing found"})
	}
	for i, e := range r.Entities {
		rows = append(rows, csvRow{
			kind: "entity", number: i + 1, mention: e.Mention,
			assertion: graph.Assertion(e.Attributes), attributes: e.Attributes, page: e.Page, confidence: e.Confidence,
		})
	}
	entities := graph.IndexEntities(r)
	for i, link := range r.Relations {
		rows = append(rows, csvRow{
			kind: "relation", number: i + 1, label: link.Predicate, mention: link.Subject, object: link.Object, qualifiers: link.Qualifiers,
			assertion: entities.Assertion(link.Attributes, link.Subject, link.Object), attributes: link.Attributes, page: link.Page, confidence: link.Confidence,
		})
	}
	for i, e := range r.Events {
		row := csvRow{
			kind: "event", number: i + 1, label: e.Type,
			assertion: graph.Assertion(e.Attributes), attributes: e.Attributes, page: e.Page, confidence: e.Confidence,
		}
		if e.Trigger != nil {
			row.mention = *e.Trigger
		}
		rows = append(rows, row)
		for _, a := range e.Arguments {
			rows = append(rows, csvRow{
				kind: "argument", number: i + 1, label: e.Type, role: a.Role, mention: a.Mention,
				assertion: entities.Assertion(e.Attributes, a.Mention), page: a.Page, confidence: a.Confidence,
			})
		}
	}
	return rows
}

func (row csvRow) cells(r *record.Record) []string {
	cells := []string{r.ID, string(r.Status), row.kind, countCell(row.number), row.label, row.role}
	for _, m := range []record.Mention{row.mention, row.object} {
		start, end := offsetCells(m.Offsets)
		cells = append(cells, m.Value(), m.Type, start, end)
	}
	cells = append(cells, pairList(row.qualifiers, record.Mention.Value), row.assertion, attributeList(row.attributes),
		countCell(row.page), exactConfidence(row.confidence))
	for i, cell := range cells {
		cells[i] = inert(cell)
	}
	return cells
}

func offsetCells(offsets *record.Offsets) (start, end string) {
	if offsets == nil {
		return "", ""
	}
	return strconv.Itoa(offsets.Start), strconv.Itoa(offsets.End)
}

func exactConfidence(confidence float64) string {
	if confidence == 0 {
		return ""
	}
	return strconv.FormatFloat(confidence, 'f', -1, 64)
}

// inert puts an apostrophe where a spreadsheet could start a formula: at the start of the cell, and
// after each place at which an Excel set up for semicolons or tabs would begin another.
func inert(cell string) string {
	const formulaStarts = "=+-@＝＋－＠"
	if !strings.ContainsAny(cell, formulaStarts) {
		return cell
	}
	var out strings.Builder
	atStart := true
	for _, r := range cell {
		if atStart && strings.ContainsRune(formulaStarts, r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
		atStart = strings.ContainsRune(";\t\r\n", r) || atStart && (r == '"' || unicode.IsSpace(r) || unicode.IsControl(r))
	}
	return out.String()
}
