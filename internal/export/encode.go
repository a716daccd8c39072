package export

import (
	"encoding/json"
	"io"
	"strings"
)

func newJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// jsonArray writes an array one element to a line, without holding it.
type jsonArray struct {
	w       io.Writer
	encoder *json.Encoder
	started bool
}

func newJSONArray(w io.Writer) *jsonArray {
	return &jsonArray{w: w, encoder: newJSONEncoder(w)}
}

func (a *jsonArray) add(element any) error {
	separator := ","
	if !a.started {
		separator, a.started = "[", true
	}
	if _, err := io.WriteString(a.w, separator); err != nil {
		return err
	}
	return a.encoder.Encode(element)
}

func (a *jsonArray) end() error {
	closing := "]\n"
	if !a.started {
		closing = "[]\n"
	}
	_, err := io.WriteString(a.w, closing)
	return err
}

// jsonText is for a list or a map in a format that has neither. It gives "" for an empty one.
func jsonText(value any, length int) string {
	if length == 0 {
		return ""
	}
	var text strings.Builder
	_ = newJSONEncoder(&text).Encode(value) // The graph's strings and finite numbers always encode.
	return strings.TrimSuffix(text.String(), "\n")
}

// xmlEscaper leaves quotation marks, of which evidence is full: only an attribute needs those escaped.
var xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\t", "&#9;", "\n", "&#10;", "\r", "&#13;")

func xmlAttribute(text string, losses Losses) string {
	return `"` + strings.ReplaceAll(xmlText(text, losses), `"`, "&quot;") + `"`
}

// xmlText escapes text, and puts a space for each character that XML forbids.
func xmlText(text string, losses Losses) string {
	legal := strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			losses.add("control characters, which XML forbids (a space stands for each)", 1)
			return ' '
		}
		return r
	}, text)
	return xmlEscaper.Replace(legal)
}
