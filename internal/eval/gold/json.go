package gold

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"chatie-local/internal/export"
	"chatie-local/record"
)

// jsonStart does not take a column file whose first token is a bracket for JSON.
var jsonStart = regexp.MustCompile(`^\s*(\{\s*["'}]|\[\s*[{\]])`)

// jsonFormats are told apart by a key that only they have.
var jsonFormats = []struct {
	name, key string
	read      func(gjson.Result) (record.Record, error)
}{
	{"OneIE", "entity_mentions", readOneIE},
	{"DuIE", "spo_list", readDuIE},
	{"DuEE", "event_list", readDuEE},
	{"CoType", "relationMentions", readCoType},
	{"CASIE", "cyberevent", readCASIE},
	{"PHEE", "annotations.0.events", readPHEE},
	{"Text2KGBench", "[sent,triples].1", readText2KG},
	{"REBEL", "[docid,triples].1", readREBEL},
	{"linearised REBEL", "triplets", readLinearised},
}

// parseJSON reads objects that follow each other, as in JSON Lines, or one array of them.
func parseJSON(content string) ([]record.Record, error) {
	decoder := json.NewDecoder(strings.NewReader(content))
	faultAt := func(offset int64, err error) error {
		rest := strings.TrimLeft(content[offset:], ", \t\r\n")
		return lineError{err, 1 + strings.Count(content[:len(content)-len(rest)], "\n")}
	}
	errSyntax := errors.New("the JSON that starts here is not valid, or is cut short")
	inArray := strings.HasPrefix(strings.TrimSpace(content), "[")
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return nil, faultAt(0, errSyntax)
		}
	}
	var records []record.Record
	for decoder.More() {
		start := decoder.InputOffset()
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			return nil, faultAt(start, errSyntax)
		}
		if len(records) == 0 && gjson.GetBytes(raw, "data").IsObject() {
			return export.ReadLabelStudio(strings.NewReader(content))
		}
		r, err := readObject(raw)
		if err != nil {
			return nil, faultAt(start, err)
		}
		records = append(records, r)
	}
	end := decoder.InputOffset()
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return nil, faultAt(end, errSyntax)
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, faultAt(end, errors.New("more follows the end of the JSON; keep one array, or one object a line"))
	}
	return records, nil
}

func readObject(raw []byte) (record.Record, error) {
	object := gjson.ParseBytes(raw)
	for _, format := range jsonFormats {
		if object.Get(format.key).Exists() {
			return readPublished(format.name, format.read, object)
		}
	}
	switch {
	case object.Get("tokens").IsArray() && (!object.Get("text").Exists() || object.Get("tags").Exists()):
		return readPublished("a list of tokens", readTokens, object)
	case object.Get("text").Exists() || object.Get("status").Exists():
		return readRecord(raw)
	}
	return record.Record{}, fmt.Errorf(`not a record, which needs "text", nor another known format; %s`, formatsHint)
}

func readPublished(name string, read func(gjson.Result) (record.Record, error), object gjson.Result) (record.Record, error) {
	r, err := read(object)
	if err == nil && r.Text == "" {
		err = errors.New("there is no text")
	}
	if err == nil {
		err = checkPublished(&r)
	}
	if err != nil {
		return r, fmt.Errorf("read as %s, %w", name, err)
	}
	return r, nil
}

func readRecord(raw []byte) (record.Record, error) {
	r, err := record.Decode(raw)
	if err != nil {
		return record.Record{}, err
	}
	return *r, check(r)
}
