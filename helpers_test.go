package chatie_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

// Fits go to a cache of the tests' own.
func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	os.Setenv("XDG_CACHE_HOME", folder)
	os.Setenv("CHATIE_MODEL", os.Getenv("CHATIE_TEST_MODEL")) // For the Example.
	m.Run()
}

var byteChat = scripted.NewChat()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func closeAfter(t testing.TB, extractor *chatie.Extractor) *chatie.Extractor {
	t.Cleanup(func() {
		if err := extractor.Close(); err != nil {
			t.Error(err)
		}
	})
	return extractor
}

func following(t testing.TB, script scripted.Script) *chatie.Extractor {
	extractor, _ := oracle.New(byteChat, scripted.Limits, script)
	return closeAfter(t, extractor)
}

// writing gives the same lines for every sentence.
func writing(t testing.TB, lines ...string) *chatie.Extractor {
	for i := range lines {
		lines[i] += "\n"
	}
	return following(t, func(_, line string) []string { return scripted.Complete(lines, line) })
}

// extractGold runs a model that prefers the gold answers.
func extractGold(t *testing.T, request chatie.Request, gold record.Record) *record.Record {
	t.Helper()
	lines := must(oracle.Lines(request, byteChat, scripted.Limits.MaxLength, gold))
	return extract(t, following(t, scripted.BySentence(lines)), gold.Text, request)
}

func extract(t *testing.T, extractor *chatie.Extractor, text string, request chatie.Request) *record.Record {
	t.Helper()
	result, err := extractor.Extract(t.Context(), text, request)
	if err == nil {
		err = result.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// entities labels a text from pairs of type and value.
func entities(text string, pairs ...string) (chatie.Request, record.Record) {
	var request chatie.Request
	gold := record.Record{Text: text}
	for pair := range slices.Chunk(pairs, 2) {
		if !slices.Contains(request.Types, pair[0]) {
			request.Types = append(request.Types, pair[0])
		}
		gold.Entities = append(gold.Entities, record.Entity{Mention: record.Mention{Type: pair[0], Text: pair[1]}})
	}
	return request, gold
}

// labelled reads a schema whose first example is the gold.
func labelled(task record.Task, yaml string) (chatie.Request, record.Record) {
	labels := must(schema.Parse("test", []byte(strings.ReplaceAll(yaml, "\t", ""))))
	gold := labels.Examples[0]
	labels.Examples = nil
	return chatie.Request{Task: task, Schema: labels}, gold
}

func show(m record.Mention) string {
	return strings.TrimSpace(fmt.Sprintf("%s %s@%d-%d", m.Type, m.Value(), m.Start, m.End))
}

// wantItems compares the findings, one a line, and the status.
func wantItems(t *testing.T, result *record.Record, want ...string) {
	t.Helper()
	var got []string
	add := func(text string, attributes record.Attributes) {
		if len(attributes) > 0 {
			text += strings.TrimPrefix(fmt.Sprint(attributes), "map")
		}
		got = append(got, text)
	}
	for _, e := range result.Entities {
		add(show(e.Mention), e.Attributes)
	}
	for _, r := range result.Relations {
		parts := []string{show(r.Subject) + " -" + r.Predicate + "-> " + show(r.Object)}
		for name, value := range r.Qualifiers {
			parts = append(parts, name+": "+show(value))
		}
		add(strings.Join(parts, "; "), r.Attributes)
	}
	for _, e := range result.Events {
		parts := []string{e.Type + " " + show(*e.Trigger)}
		for _, argument := range e.Arguments {
			parts = append(parts, argument.Role+": "+show(argument.Mention))
		}
		add(strings.Join(parts, "; "), e.Attributes)
	}
	if !slices.Equal(got, want) || result.Status != record.OK {
		t.Errorf("status %s %q\ngot  %q\nwant %q", result.Status, result.Problems, got, want)
	}
}

func promptOf(request chatie.Request) string {
	return strings.Join(must(tasks.NewPlan(must(request.Settings()), byteChat, scripted.Limits.MaxLength)).Prompts()[0], "\n")
}
