package document

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"chatie-local/internal/textfile"
)

var errNotObject = errors.New("not a JSON object; JSONL has one whole object on each line")

func (o Options) textField() string { return cmp.Or(o.TextField, "text") }

func (o Options) idField() string { return cmp.Or(o.IDField, "id") }

// lineID names a row that has no id of its own.
func lineID(name string, line int) string { return fmt.Sprintf("%s:%d", name, line) }

func (r reader) readJSONL(name string, text io.Reader) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		scanner := bufio.NewScanner(text)
		scanner.Buffer(nil, maxDocumentBytes)
		number := 1
		for ; scanner.Scan(); number++ {
			// Files joined with cat keep their BOMs.
			line := strings.TrimSpace(strings.TrimPrefix(scanner.Text(), "\uFEFF"))
			if line == "" {
				continue
			}
			if !yield(r.parseJSONLine(line).atLine(name, number)) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			if errors.Is(err, bufio.ErrTooLong) {
				err = errTooLarge
			}
			yield(failed(lineID(name, number), fmt.Errorf("line %d and those after it were not read: %w", number, withoutPath(err))))
		}
	}
}

func (r reader) parseJSONLine(line string) *Document {
	if !textfile.Valid(line) {
		return &Document{Err: errEncoding}
	}
	if !isJSONObject(line) {
		return &Document{Err: errNotObject}
	}
	d := &Document{}
	switch id := gjson.Get(line, r.options.idField()); {
	case id.Type == gjson.String:
		d.ID = strings.Clone(id.Str)
	case id.Type == gjson.Number:
		d.ID = strings.Clone(id.Raw)
	case r.options.IDField != "":
		d.Err = fmt.Errorf("no string or number in the field %q; check --id-field", r.options.IDField)
		return d
	}
	text := gjson.Get(line, r.options.textField())
	if text.Type != gjson.String {
		d.Err = fmt.Errorf("no string in the field %q; name the field that holds the text with --text-field", r.options.textField())
	} else {
		d.Text = text.Str
	}
	return d
}

// isJSONObject uses the standard validator because it limits nesting, and gjson's does not.
func isJSONObject(line string) bool { return strings.HasPrefix(line, "{") && json.Valid([]byte(line)) }
