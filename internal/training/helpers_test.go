package training_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/internal/testenv"
	"chatie-local/internal/training"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// office has labels of every kind, and its examples serve as gold.
var office = must(schema.Load("testdata/office.yaml"))

// prepared is a folder, read back.
type prepared struct {
	*training.Report
	folder string
	train  []training.Row
	tuning *tasks.Tuning
}

func noValidation(o *training.Options) { o.Validation = 0 }

func prepare(t *testing.T, request chatie.Request, records []record.Record, adjust ...func(*training.Options)) prepared {
	t.Helper()
	options, folder := training.Defaults, t.TempDir()
	for _, change := range adjust {
		change(&options)
	}
	settings := must(request.Settings())
	settings.Language = ""
	report, err := training.Prepare(t.Context(), folder, settings, []training.Source{{Name: "labels", Records: records}}, options)
	if err != nil {
		t.Fatal(err)
	}
	p := prepared{Report: report, folder: folder, tuning: must(tasks.ParseTuning(must(os.ReadFile(filepath.Join(folder, "manifest.json")))))}
	p.train = p.rows(t, "train.jsonl")
	return p
}

func (p prepared) rows(t *testing.T, name string) (rows []training.Row) {
	t.Helper()
	for line := range strings.Lines(testenv.Read(t, filepath.Join(p.folder, name))) {
		var row training.Row
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

// marked is a row's last message, with each answer between ‹ and ›.
func marked(row training.Row) string {
	text := []rune(row.Messages[len(row.Messages)-1].Content)
	for _, answer := range slices.Backward(row.Answers) {
		text = slices.Insert(slices.Insert(text, answer[1], '›'), answer[0], '‹')
	}
	return strings.NewReplacer("\n›", "›", "\n", "⏎").Replace(string(text))
}

func (p prepared) lines() (lines []string) {
	for _, row := range p.train {
		lines = append(lines, marked(row))
	}
	return lines
}

// wantLines checks for the ends of rows, and for the absence of anything that follows a "!".
func wantLines(t *testing.T, lines []string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		text, absent := strings.CutPrefix(want, "!")
		if absent == slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, text) || absent && strings.Contains(line, text) }) {
			t.Errorf("want %s in:\n%s", want, strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n"))
		}
	}
}

func people(id, text string, names ...string) record.Record {
	r := record.Record{ID: id, Text: text, Items: record.Items{Entities: []record.Entity{}}}
	for _, name := range names {
		r.Entities = append(r.Entities, record.Entity{Mention: record.Mention{Text: name, Type: "person"}})
	}
	return r
}

// triples labels a text from subjects, predicates and objects.
func triples(id, text string, parts ...string) record.Record {
	r := record.Record{ID: id, Text: text, Items: record.Items{Relations: []record.Relation{}}}
	for triple := range slices.Chunk(parts, 3) {
		r.Relations = append(r.Relations, record.Relation{Subject: record.Mention{Text: triple[0]}, Predicate: triple[1], Object: record.Mention{Text: triple[2]}})
	}
	return r
}
