package document

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"chatie-local/record"
)

func dataFiles(t *testing.T, pattern string) []string {
	t.Helper()
	folder := os.Getenv("CHATIE_TEST_DATA")
	paths, _ := filepath.Glob(filepath.Join(folder, pattern))
	if folder == "" || len(paths) == 0 {
		t.Skip("CHATIE_TEST_DATA names no folder of test data")
	}
	return paths
}

func TestRealDocuments(t *testing.T) {
	for d := range find(t, Options{}, dataFiles(t, "documents")...).Documents(t.Context()) {
		if d.Err != nil || d.Problems != nil || d.Text == "" {
			t.Errorf("%s: %v %q", d.ID, d.Err, d.Problems)
		}
		checkWindows(t, d)
	}
}

// Labelled entities and relations should seldom be parted by the end of a window.
func TestLabelsStayInOneWindow(t *testing.T) {
	var entities, relations struct{ all, parted int }
	for _, path := range dataFiles(t, "*/dev.jsonl") {
		records, err := record.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range records {
			windows := slices.Collect(New(r.ID, r.Text).Windows())
			parted := func(spans ...*record.Offsets) int {
				if slices.ContainsFunc(windows, func(w Window) bool {
					return !slices.ContainsFunc(spans, func(o *record.Offsets) bool { _, _, ok := w.Locate(*o); return !ok })
				}) {
					return 0
				}
				t.Logf("parted in %s: %v", r.ID, *spans[0])
				return 1
			}
			for _, e := range r.Entities {
				if e.Offsets != nil {
					entities.all++
					entities.parted += parted(e.Offsets)
				}
			}
			// Only relations between labelled entities: triples aligned with a knowledge base span sentences.
			for _, relation := range r.Relations {
				if r.Entities != nil && relation.Subject.Offsets != nil && relation.Object.Offsets != nil {
					relations.all++
					relations.parted += parted(relation.Subject.Offsets, relation.Object.Offsets)
				}
			}
		}
	}
	t.Logf("entities %+v, relations %+v", entities, relations)
	if 500*entities.parted > entities.all || 100*relations.parted > relations.all {
		t.Error("too many are parted")
	}
}
