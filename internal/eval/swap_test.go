package eval

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"chatie-local/internal/eval/gold"
	"chatie-local/internal/eval/mentions"
	"chatie-local/record"
)

func TestSwapMovesEveryLabel(t *testing.T) {
	r := withEntities(entity("Ada Renwick", "person", 0), entity("Kestrel", "org", 0), entity("Bogotá", "place", 0))[0]
	r.Relations = []record.Relation{triple("Ada Renwick", "left", "Kestrel")}
	r.Events = []record.Event{{Type: "leave", Trigger: new(at("left", "")), Arguments: []record.Argument{{Role: "from", Mention: at("Kestrel in Bogotá", "")}}}}
	r.Reviewed = []record.Offsets{{Start: 0, End: 45}}
	other := record.Record{ID: "b", Text: "李明创办了Öl AG。", Items: record.Items{Entities: []record.Entity{
		{Mention: record.Mention{Text: "李明", Type: "person"}}, {Mention: record.Mention{Text: "Öl AG", Type: "org"}},
	}}}
	swapped := SwapEntities([]record.Record{r, other}, 1)
	got := swapped[0]
	equal(t, "text", got.Text, "李明 left Öl AG in Bogotá for Heron. 李明 sued Öl AG.")
	equal(t, "other text", swapped[1].Text, "Ada Renwick创办了Kestrel。")
	equal(t, "relation", got.Relations[0], triple("李明", "left", "Öl AG"))
	equal(t, "trigger", *got.Events[0].Trigger.Offsets, record.Offsets{Start: 3, End: 7})
	equal(t, "argument", got.Events[0].Arguments[0].Text, "Öl AG in Bogotá")
	equal(t, "reviewed", got.Reviewed, []record.Offsets{{Start: 0, End: 34}})
}

// checkSwap returns how many texts changed.
func checkSwap(t rapid.TB, records []record.Record, seed uint64) (changed int) {
	asJSON := func(records []record.Record) string {
		data, err := json.Marshal(records)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	inText := func(r record.Record) (found []bool) {
		mentions.Visit(r.Items, func(m *record.Mention) { found = append(found, strings.Contains(r.Text, m.Text)) })
		return found
	}
	before := asJSON(records)
	swapped := SwapEntities(records, seed)
	if asJSON(records) != before || asJSON(SwapEntities(records, seed)) != asJSON(swapped) {
		t.Fatal("the input changed, or the same seed gave another result")
	}
	for i, r := range swapped {
		if err := r.Validate(); err != nil {
			t.Fatalf("%s: %v", r.ID, err)
		}
		is := inText(r)
		for j, was := range inText(records[i]) {
			if was && !is[j] {
				t.Fatalf("%s: mention %d has left the text", r.ID, j)
			}
		}
		if r.Text != records[i].Text {
			changed++
		}
	}
	return changed
}

func TestSwapKeepsNestedAndCrossingLabelsRight(t *testing.T) {
	labelled := rapid.Custom(func(t *rapid.T) record.Record {
		text := rapid.SliceOfN(rapid.SampledFrom([]rune("abé京 ")), 1, 20).Draw(t, "text")
		mention := rapid.Custom(func(t *rapid.T) record.Entity {
			start := rapid.IntRange(0, len(text)-1).Draw(t, "start")
			end := rapid.IntRange(start+1, len(text)).Draw(t, "end")
			m := record.Mention{Text: string(text[start:end]), Type: rapid.SampledFrom([]string{"x", "y"}).Draw(t, "type")}
			if rapid.Bool().Draw(t, "placed") {
				m.Offsets = &record.Offsets{Start: start, End: end}
			}
			return record.Entity{Mention: m}
		})
		return record.Record{Text: string(text), Items: record.Items{Entities: rapid.SliceOfN(mention, 0, 5).Draw(t, "entities")}}
	})
	rapid.Check(t, func(t *rapid.T) {
		checkSwap(t, rapid.SliceOfN(labelled, 2, 12).Draw(t, "records"), rapid.Uint64().Draw(t, "seed"))
	})
}

func TestPublicSetsScorePerfectlyAgainstThemselvesAndSwap(t *testing.T) {
	root := os.Getenv("CHATIE_TEST_DATA")
	paths, _ := filepath.Glob(filepath.Join(root, "*", "dev.jsonl"))
	if root == "" || len(paths) == 0 {
		t.Skip("CHATIE_TEST_DATA has no labelled sets")
	}
	for _, path := range paths {
		records, err := gold.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		for task := range taskMetrics {
			if _, labelled := listFor(task, records[0].Items); labelled {
				r := mustScore(t, task, records, records, Options{})
				for _, m := range append(r.Others, r.Headline) {
					near(t, path+" "+m.Name, m.F1, 1)
				}
			}
		}
		t.Logf("%s: %d of %d texts changed", path, checkSwap(t, records, 1), len(records))
	}
}
