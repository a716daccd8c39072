package eval

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chatie-local/internal/eval/fuzzy"
	"chatie-local/internal/eval/gold"
	"chatie-local/record"
)

// reference is written by testdata/reference.py.
type reference struct {
	Tags []struct {
		Gold, Predicted       []string
		Precision, Recall, F1 float64
	}
	Ratios []struct {
		A, B  string
		Ratio float64
	}
}

func readReference(t *testing.T) reference {
	t.Helper()
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var r reference
	if err := json.Unmarshal(data, &r); err != nil || len(r.Tags) == 0 || len(r.Ratios) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return r
}

func loadTags(t *testing.T, sentences []string) []record.Record {
	t.Helper()
	var columns strings.Builder
	for _, tags := range sentences {
		for i, tag := range strings.Fields(tags) {
			fmt.Fprintf(&columns, "w%d %s\n", i, tag)
		}
		columns.WriteString("\n")
	}
	path := filepath.Join(t.TempDir(), "tags.txt")
	if err := os.WriteFile(path, []byte(columns.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	records, err := gold.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestNERAgreesWithSeqeval(t *testing.T) {
	for _, c := range readReference(t).Tags {
		result := mustScore(t, record.NER, loadTags(t, c.Gold), loadTags(t, c.Predicted), Options{})
		// No word repeats in a sentence, so both metrics must agree with it.
		for _, m := range []Measure{result.Headline, metricNamed(t, result, "offsets")} {
			near(t, m.Name+" precision", m.Precision, c.Precision)
			near(t, m.Name+" recall", m.Recall, c.Recall)
			near(t, m.Name+" F1", m.F1, c.F1)
		}
	}
}

func TestRatioAgreesWithRapidfuzz(t *testing.T) {
	for _, c := range readReference(t).Ratios {
		near(t, c.A+" | "+c.B, fuzzy.TokenSortRatio(c.A, c.B), c.Ratio)
		// Match's shortcuts must never lose a pair that reaches the threshold.
		a, b := fuzzy.NewName(c.A), fuzzy.NewName(c.B)
		equal(t, c.A+" matches "+c.B, fuzzy.Match(a, b), fuzzy.Nested(a, b) || fuzzy.TokenSortRatio(a.String(), b.String()) >= fuzzy.Threshold)
	}
}
