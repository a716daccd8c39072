package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strconv"
	"strings"

	"chatie-local/document"
	"chatie-local/internal/textfile"
)

const (
	jsonType  = "application/json"
	linesType = "application/x-ndjson"
	htmlType  = "text/html"
	formType  = "multipart/form-data"
)

// maxFields is several times the fields that a form has.
const maxFields = 300

// choice is what a client asks to be looked for.
type choice struct {
	Task string `json:"task"`
	// Schema is a name, as a JSON string, or a schema itself.
	Schema        json.RawMessage `json:"schema"`
	Types         []string        `json:"types"`
	Lang          string          `json:"lang"`
	MinConfidence *float64        `json:"min_confidence"`
}

// order is the body of an extraction: a choice, with a text or a file.
type order struct {
	choice
	ID   string  `json:"id"`
	Text *string `json:"text"`

	file    []byte
	options document.Options
}

func (s *Server) readOrder(w http.ResponseWriter, r *http.Request) (*order, error) {
	kind, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // One that cannot be read is not ours.
	if kind != jsonType && kind != formType {
		return nil, refusef(http.StatusUnsupportedMediaType, "send text with 'Content-Type: %s', or a file as %s", jsonType, formType)
	}
	if r.ContentLength > s.config.MaxBodyBytes {
		return nil, s.tooLarge()
	}
	// Only once the body is read to its end does net/http notice a client that leaves.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.config.MaxBodyBytes))
	switch _, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
	case isTooLarge:
		return nil, s.tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusef(http.StatusRequestTimeout, "the request took more than %v to arrive; send it again", transferTimeout)
	case err != nil:
		return nil, badRequestf("the request broke off; send it again")
	case kind == formType:
		return parseForm(multipart.NewReader(bytes.NewReader(body), parameters["boundary"]))
	}
	return parseJSON(body)
}

func (s *Server) tooLarge() error {
	return refusef(http.StatusRequestEntityTooLarge, "a request, and the text in its file, may have up to %d bytes; split it, or have the server's --max-body raised", s.config.MaxBodyBytes)
}

func parseJSON(body []byte) (*order, error) {
	// encoding/json would replace what does not decode, and so alter the text.
	body, err := io.ReadAll(textfile.NewReader(bytes.NewReader(body)))
	if err != nil {
		return nil, badRequestf("the body is not UTF-8; encode it as that")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(struct{}))); ok {
		return nil, badRequestf("the body is not one JSON object: it goes wrong at byte %d; escape the text's quotes and line breaks", syntax.Offset)
	}
	var o order
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&o) != nil || o.Text == nil {
		return nil, badRequestf(`the body must be an object with the string "text"; it may also have only the strings "task", "id" and "lang", ` +
			`the list of strings "types", the number "min_confidence", and "schema"`)
	}
	return &o, nil
}

func parseForm(parts *multipart.Reader) (*order, error) {
	var o order
	for range maxFields {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped one is a form that was cut short.
			if o.file == nil {
				return nil, badRequestf(`the form has no field "file"; send plain text as JSON`)
			}
			return &o, nil
		}
		var content []byte
		if err == nil {
			content, err = io.ReadAll(part)
		}
		if err != nil {
			return nil, badRequestf("the form is damaged; let your HTTP library write it and its Content-Type, as 'curl -F file=@PATH' does")
		}
		if err := o.setField(part, content); err != nil {
			return nil, err
		}
	}
	return nil, badRequestf("a form may have up to %d fields; join the types with commas", maxFields)
}

func (o *order) setField(part *multipart.Part, content []byte) error {
	if part.FormName() == "file" {
		if o.file != nil {
			return badRequestf("the form has two files; send each in a request of its own")
		}
		o.file, o.ID = content, part.FileName()
		return nil
	}
	content, err := io.ReadAll(textfile.NewReader(bytes.NewReader(content)))
	if err != nil {
		return badRequestf("a field of the form is not UTF-8; encode it as that")
	}
	switch value := strings.TrimSpace(string(content)); part.FormName() {
	case "task":
		o.Task = value
	case "lang":
		o.Lang = value
	case "types":
		o.Types = append(o.Types, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
	case "schema":
		if o.Schema = json.RawMessage(value); !isInline(o.Schema) {
			o.Schema, err = json.Marshal(value)
		}
	case "min_confidence":
		o.MinConfidence = new(float64)
		if *o.MinConfidence, err = strconv.ParseFloat(value, 64); err != nil {
			return errConfidence
		}
	case "encoding":
		o.options.Encoding = value
	case "text_field":
		o.options.TextField = value
	case "id_field":
		o.options.IDField = value
	default:
		return badRequestf("a form may have only the fields file, task, schema, types, lang, min_confidence, encoding, text_field and id_field")
	}
	return err
}

func isInline(schema json.RawMessage) bool {
	return len(schema) > 0 && (schema[0] == '{' || schema[0] == '[')
}
