package document

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"chatie-local/internal/textfile"
)

// A spreadsheet may have titles above its header, which is looked for this far in.
const (
	headerLines = 20
	headerBytes = 64 << 10
)

type csvHeader struct {
	line      int // counts from 1
	delimiter rune
	names     []string
	text, id  int // columns; id is -1 if there is none
}

// findHeader finds the first line that names the text column, and with it the delimiter.
func (r reader) findHeader(head string) (csvHeader, error) {
	lines := strings.SplitN(head, "\n", headerLines+1)
	for i, line := range lines[:min(len(lines), headerLines)] {
		for _, delimiter := range ",;\t|" {
			names := splitLine(line, delimiter)
			h := csvHeader{i + 1, delimiter, names, column(names, r.options.textField()), column(names, r.options.idField())}
			if h.text < 0 {
				continue
			}
			switch above := slices.IndexFunc(lines[:i], h.isAsWide); {
			case above >= 0:
				return h, fmt.Errorf("line %d looks like the header and has no column %q, though line %d has that word; "+
					"name the column that holds the text with --text-field, or delete the lines above the header", above+1, r.options.textField(), h.line)
			case column(names[h.text+1:], r.options.textField()) >= 0:
				return h, fmt.Errorf("two columns are named %q; rename one", r.options.textField())
			case h.id < 0 && r.options.IDField != "":
				return h, fmt.Errorf("no column is named %q; check --id-field", r.options.IDField)
			}
			return h, nil
		}
	}
	if !textfile.Valid(lines[0]) {
		return csvHeader{}, errEncoding
	}
	return csvHeader{}, fmt.Errorf("no column is named %q; name the column that holds the text with --text-field", r.options.textField())
}

// splitLine gives no fields for a line that is not CSV.
func splitLine(line string, delimiter rune) []string {
	rows := csv.NewReader(strings.NewReader(line))
	rows.Comma, rows.TrimLeadingSpace = delimiter, delimiter != '\t'
	fields, err := rows.Read()
	if err != nil {
		return nil
	}
	return fields
}

// isAsWide tells a row of the table from a title: it fills several cells, as far to the right as the header does.
func (h csvHeader) isAsWide(line string) bool {
	cells, width := filled(splitLine(line, h.delimiter))
	_, headerWidth := filled(h.names)
	return cells > 1 && width >= headerWidth
}

func filled(fields []string) (cells, width int) {
	for i, field := range fields {
		if strings.TrimSpace(field) != "" {
			cells, width = cells+1, i+1
		}
	}
	return cells, width
}

func column(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(strings.TrimSpace(n), name) })
}

func (r reader) readCSV(name string, text io.Reader) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		limited := &io.LimitedReader{R: text, N: maxDocumentBytes}
		buffered := bufio.NewReaderSize(limited, headerBytes)
		head, err := buffered.Peek(headerBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			yield(failed(name, err))
			return
		}
		header, err := r.findHeader(string(head))
		if err != nil {
			yield(failed(name, err))
			return
		}
		for range header.line {
			_, _ = buffered.ReadString('\n') // These lines were in head.
		}
		rows := csv.NewReader(buffered)
		rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = header.delimiter, -1, header.delimiter != '\t'
		for {
			limited.N = maxDocumentBytes
			fields, err := rows.Read()
			if limited.N == 0 {
				err = errTooLarge
			}
			var d *Document
			if badQuote, ok := errors.AsType[*csv.ParseError](err); ok {
				first, last := header.line+badQuote.StartLine, header.line+badQuote.Line
				d = failed(lineID(name, first), fmt.Errorf("lines %d to %d: a quotation mark is out of place; put the field in quotes and double those inside it", first, last))
			} else if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(failed(name, fmt.Errorf("the last rows were not read: %w", withoutPath(err))))
				}
				return
			} else if !allBlank(fields) {
				line, _ := rows.FieldPos(0)
				d = header.parseRow(fields).atLine(name, header.line+line)
			}
			if d != nil && !yield(d) {
				return
			}
		}
	}
}

func (h csvHeader) parseRow(fields []string) *Document {
	d := &Document{}
	if h.id >= 0 && h.id < len(fields) {
		if d.ID = strings.Clone(strings.TrimSpace(fields[h.id])); !textfile.Valid(d.ID) {
			return &Document{Err: errEncoding}
		}
	}
	switch {
	case h.text >= len(fields) || len(fields) > len(h.names) && !allBlank(fields[len(h.names):]):
		d.Err = fmt.Errorf("%d fields where the header has %d; put quotes around text that holds %q or a line break", len(fields), len(h.names), h.delimiter)
	case !textfile.Valid(fields[h.text]):
		d.Err = errEncoding
	default:
		d.Text = fields[h.text]
	}
	return d
}

func allBlank(fields []string) bool { return strings.TrimSpace(strings.Join(fields, "")) == "" }

// atLine names a row by its line, in its error and where it has no id of its own.
func (d *Document) atLine(name string, line int) *Document {
	d.ID = cmp.Or(d.ID, lineID(name, line))
	if d.Err != nil {
		d.Err = fmt.Errorf("line %d: %w", line, d.Err)
	}
	return d
}
