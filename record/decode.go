package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

const seeFormat = "see docs/records.md"

// Decode reads one record from JSON that is not empty. The errors of encoding/json are reworded, since they quote text.
func Decode(line []byte) (*Record, error) {
	if err := checkOpening(line); err != nil {
		return nil, err
	}
	var written struct {
		Record
		ID         json.RawMessage `json:"id"`
		Complexity json.RawMessage `json:"complexity"`
		Text       *string         `json:"text"`
	}
	err := json.Unmarshal(line, &written)
	r := &written.Record
	if r.Version > Version { // Before other faults, which a newer format would explain.
		return nil, fmt.Errorf("the record has version %d and this program reads version %d; use a newer chatie-local", r.Version, Version)
	}
	if err != nil {
		return nil, reword(err, line)
	}
	if r.ID, err = stringOrNumber("id", written.ID); err != nil {
		return nil, err
	}
	if r.Complexity, err = stringOrNumber("complexity", written.Complexity); err != nil {
		return nil, err
	}
	if !slices.Contains([]Status{"", OK, Incomplete, Failed}, r.Status) {
		return nil, fmt.Errorf(`"status" must be %s, %s or %s, or be left out`, OK, Incomplete, Failed)
	}
	if written.Text != nil {
		r.Text = *written.Text
	} else if r.Status == "" && r.Entities == nil && r.Relations == nil && r.Events == nil {
		return nil, errors.New(`not a record: it has no "text", "entities", "relations" or "events"; ` + seeFormat)
	}
	return r, r.eachMention(dropNullOffsets)
}

func stringOrNumber(field string, raw json.RawMessage) (string, error) {
	switch value := gjson.ParseBytes(raw); value.Type {
	case gjson.String, gjson.Null:
		return value.Str, nil
	case gjson.Number:
		return value.Raw, nil
	default:
		return "", fmt.Errorf("%q must be a string or a number", field)
	}
}

// dropNullOffsets undoes what "start": null, "end": null decodes to. Data frames write a missing number so.
func dropNullOffsets(m *Mention) error {
	if m.Offsets != nil && *m.Offsets == (Offsets{}) && m.Text != "" {
		m.Offsets = nil
	}
	return nil
}

// checkOpening names the kinds of file that are mistaken for JSON Lines.
func checkOpening(line []byte) error {
	switch {
	case bytes.IndexByte(line, 0) >= 0:
		return errors.New("the line holds NUL bytes, as a binary file or UTF-16 with no byte order mark does; save the file as UTF-8")
	case line[0] == '[':
		return errors.New("this is a JSON array, but each line must be one record; convert it with: jq -c '.[]'")
	case line[0] != '{':
		return errors.New("not a record: each line must be one JSON object; " + seeFormat)
	}
	return nil
}

func reword(err error, line []byte) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// Value is a kind such as "string", followed by the digits if a number does not fit.
		return fmt.Errorf("%q needs %s, not the JSON %s that it has; %s", fieldPath(mismatch.Field), describe(mismatch.Type), mismatch.Value, seeFormat)
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case !ok:
		return errors.New("not a record; " + seeFormat)
	case strings.Contains(syntax.Error(), "unexpected end"):
		return errors.New("the record does not end on its line: the file is cut short, or is pretty-printed; put each record on one line with: jq -c '.'")
	case strings.Contains(syntax.Error(), "after top-level value"):
		return errors.New("something follows the record on its line; end each record with a line feed, and no comma")
	case strings.Contains(syntax.Error(), "exceeded max depth"):
		return errors.New("the line nests more than 10000 deep; " + seeFormat)
	}
	column := len(bytes.Runes(line[:syntax.Offset]))
	return fmt.Errorf("not valid JSON at character %d; look there for a wrong quote, comma or backslash", column)
}

// fieldPath drops the names of embedded Go types, which are not keys.
func fieldPath(field string) string {
	keys := slices.DeleteFunc(strings.Split(field, "."), func(key string) bool { return strings.ContainsFunc(key, unicode.IsUpper) })
	return strings.Join(keys, ".")
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	}
	return "an object"
}
