package record

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func readAll(text string) ([]Record, error) {
	var records []Record
	for r, err := range Read("in.jsonl", strings.NewReader(text)) {
		if err != nil {
			return records, err
		}
		records = append(records, *r)
	}
	return records, nil
}

func TestReadTakesFilesAsPeopleSaveThem(t *testing.T) {
	const first = `{"id": "7", "text": "Zoë 💊", "entities": [{"text": "Zoë", "type": "person"}]}`
	const second = `{"id": "b", "text": "x", "relations": [{"subject": {"text": "x"}, "predicate": "p", "object": {"text": "x"}, "qualifiers": {"q": {"text": "x"}}}]}`
	const clean = first + "\n" + second + "\n"
	want, err := readAll(clean)
	if err != nil || len(want) != 2 || want[0].Entities[0].Text != "Zoë" {
		t.Fatal(want, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"BOM":           "\uFEFF" + clean,
		"joined files":  "\uFEFF" + first + "\n\uFEFF" + second,
		"CRLF":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":   "\n \t\n" + first + "\n\n" + second + "\n\n ",
		"UTF-16":        utf16,
		"numeric id":    strings.Replace(clean, `"7"`, "7", 1),
		"unknown field": strings.Replace(clean, `"id"`, `"source": {"a": [1]}, "id"`, 1),
		"null offsets":  strings.ReplaceAll(clean, `{"text"`, `{"start": null, "end": null, "text"`),
		"long line":     strings.Replace(clean, ", ", ","+strings.Repeat(" ", 1<<20), 1),
	} {
		if got, err := readAll(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestReadKeepsTheDigitsOfALongID(t *testing.T) {
	got, err := readAll(`{"id": 12345678901234567890123, "text": ""}`)
	if err != nil || got[0].ID != "12345678901234567890123" {
		t.Fatal(got, err)
	}
}

func TestReadNamesTheCauseAndQuotesNoText(t *testing.T) {
	for line, want := range map[string]string{
		`[{"text": "SECRET"}]`:                                    "JSON array",
		"{\n  \"text\": \"SECRET\"\n}":                            "pretty-printed",
		`{"text": "SECRET`:                                        "cut short",
		`{"text": "SECRET"},`:                                     "something follows",
		`{"text": "é" SECRET}`:                                    "character 14",
		`SECRET,x`:                                                "one JSON object",
		`null`:                                                    "one JSON object",
		`{"sentence": "SECRET"}`:                                  `no "text"`,
		`{"text": ["SECRET"]}`:                                    `"text" needs a string`,
		`{"id": ["SECRET"], "text": ""}`:                          `"id" must be`,
		`{"status": "SECRET", "text": ""}`:                        `"status" must be`,
		`{"entities": [{"end": 3.0}]}`:                            "a whole number, not the JSON number 3.0",
		`{"entities": ["SECRET"]}`:                                `"entities" needs an object`,
		`{"entities": [{"start": "SECRET"}]}`:                     `"entities.start" needs a whole number`,
		`{"relations": [{"subject": "SECRET"}]}`:                  `"relations.subject" needs an object`,
		`{"entities": "SECRET", "version": 2}`:                    "version 2",
		"{\"text\": \"SECRET \xe9\"}":                             "not UTF-8",
		"{\x00\"\x00":                                             "UTF-16",
		`{"text": "SECRET", "x": ` + strings.Repeat("[", 100_000): "deep",
	} {
		got, err := readAll("{\"text\": \"fine\"}\n\n" + line + "\n")
		message := fmt.Sprint(err)
		if len(got) != 1 || !strings.HasPrefix(message, "in.jsonl:3: ") || !strings.Contains(message, want) || strings.Contains(message, "SECRET") {
			t.Errorf("%.40q: %d records and %v, want %q", line, len(got), err, want)
		}
	}
}

func TestReadLineRefusesPastItsLimit(t *testing.T) {
	source := strings.NewReader(strings.Repeat("x", 3<<20))
	_, err := readLine(bufio.NewReader(source), 1<<20)
	if !strings.Contains(fmt.Sprint(err), "longer than 1 MiB") || source.Len() < 1<<20 {
		t.Errorf("%v, with %d bytes unread", err, source.Len())
	}
}

func TestWriteKeepsEmptyListsApartFromAbsentOnes(t *testing.T) {
	want := Record{Version: Version, ID: "a<b>", Status: OK, Text: "x\n\u2028y", Items: Items{Entities: []Entity{}}}
	var out bytes.Buffer
	if err := Write(&out, &want); err != nil {
		t.Fatal(err)
	}
	if got, err := readAll(out.String()); err != nil || !reflect.DeepEqual(got, []Record{want}) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestPublicDataSetsAreValidRecords(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("CHATIE_TEST_DATA"), "*", "dev.jsonl"))
	if len(paths) == 0 {
		t.Skip("CHATIE_TEST_DATA names no data sets")
	}
	for _, path := range paths {
		records, err := ReadFile(path)
		if err != nil || len(records) == 0 {
			t.Fatal(path, err)
		}
		for _, r := range records {
			if err := r.Validate(); err != nil {
				t.Errorf("%s: %s: %v", path, r.ID, err)
			}
		}
	}
}

func BenchmarkReadAndValidate(b *testing.B) {
	for _, mentions := range []int{10_000, 100_000} {
		r := Record{Text: strings.Repeat("药物 ", mentions)}
		for i := range mentions {
			r.Entities = append(r.Entities, Entity{Mention: Mention{Text: "药物", Offsets: &Offsets{3 * i, 3*i + 2}}})
		}
		var line strings.Builder
		if err := Write(&line, &r); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(mentions), func(b *testing.B) {
			b.SetBytes(int64(line.Len()))
			for b.Loop() {
				if got, err := readAll(line.String()); err != nil || got[0].Validate() != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
