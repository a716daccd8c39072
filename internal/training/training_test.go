package training_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/internal/eval/gold"
	"chatie-local/internal/testenv"
	"chatie-local/internal/training"
	"chatie-local/record"
	"chatie-local/tasks"
)

var (
	ner    = chatie.Request{Task: record.NER, Schema: office}
	re     = chatie.Request{Task: record.RE, Schema: office}
	openKG = chatie.Request{Task: record.KG}
)

// manySeeds gathers what the same records teach under different draws.
func manySeeds(t *testing.T, request chatie.Request, records ...record.Record) (lines []string) {
	t.Helper()
	for seed := range uint64(40) {
		lines = append(lines, prepare(t, request, records, noValidation, func(o *training.Options) { o.Seed = seed }).lines()...)
	}
	return lines
}

func wantCounts(t *testing.T, got, want map[string]int) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestEntitiesAreTaughtWithEmptyAnswersAndMistakes(t *testing.T) {
	wantLines(t, manySeeds(t, ner, people("a", "Yesterday Zoë Lund left.", "Zoë Lund"), people("b", "It rained.")),
		`Types:‹ ["person"]›person:‹ ["Zoë Lund"]›`, `Types:‹ ["person"]›"Zoë Lund":‹ "person"›`, `Types:‹ []›`,
		`Types:‹ ["person"]›company:‹ []›`, `"Lund":‹ "none"›`, `"Zoë Lund left":‹ "none"›`, `"Yesterday":‹ "none"›`, `Types:‹ []›"rained":‹ "none"›`,
		`!"Zoë Lund":‹ "none"`, `!rank of`)
}

func TestRelationsAreTaughtWithMistakes(t *testing.T) {
	wantLines(t, manySeeds(t, re, triples("a", "Ada joined Kestrel and Bo joined Varo.", "Ada", "works_for", "Kestrel", "Bo", "works_for", "Varo")),
		`Relations:‹ ["works_for"]›works_for pairs:‹ [["Ada","Kestrel"],["Bo","Varo"]]›`, `Claim "Ada works for Kestrel":‹ "stated"›`,
		`Claim "Kestrel works for Ada":‹ "unrelated"›`, `Claim "Bo works for Kestrel":‹ "unrelated"›`, `Claim "Ada owns Kestrel":‹ "unrelated"›`,
		`owns pairs:‹ []›`, `site of "Ada works for Kestrel":‹ []›`, `!Claim "Bo works for Varo":‹ "unrelated"`)
}

func TestADenialIsNotTaughtAsAFact(t *testing.T) {
	unmarked := triples("a", "Ada does not work for Kestrel.", "Ada", "works_for", "Kestrel")
	p := prepare(t, re, []record.Record{unmarked}, noValidation)
	if wantLines(t, p.lines(), `pairs:‹ [["Ada","Kestrel"]]›`, "!Claim"); !strings.Contains(fmt.Sprint(p.Warnings), "no label is negated") {
		t.Errorf("warnings: %q", p.Warnings)
	}
	unmarked.Relations[0].Attributes = record.Attributes{record.Assertion: record.Negated}
	wantLines(t, prepare(t, re, []record.Record{unmarked}, noValidation).lines(), `Claim "Ada works for Kestrel":‹ "negated"›`)
}

func TestARelationWithNoOffsetsIsTaughtOnlyWhereItStands(t *testing.T) {
	p := prepare(t, re, []record.Record{triples("a", "Ada joined Kestrel. Kestrel is large.", "Ada", "works_for", "Kestrel")}, noValidation)
	for _, row := range p.train {
		if second := len(row.Messages) == 4; second != strings.HasPrefix(marked(row), "Relations:‹ []›") {
			t.Errorf("after %d messages: %s", len(row.Messages), marked(row))
		}
	}
}

func TestWhatIsNotLabelledIsNotTaught(t *testing.T) {
	partly := people("partly", "Ada left. Cy stayed.", "Ada")
	partly.Reviewed = []record.Offsets{{Start: 0, End: 9}}
	result := people("result", "Di sang. Ed hummed.", "Di", "Ed")
	result.Model, result.Entities[0].Confidence, result.Entities[1].Confidence = "large", 0.9, 0.4
	foreign := people("foreign", "Fay drank tea.", "Fay", "tea")
	foreign.Entities[1].Type = "drink"
	cut := people("cut", "Gustav ran.", "Gus")
	cut.Entities[0].Offsets = &record.Offsets{Start: 0, End: 3}
	p := prepare(t, ner, []record.Record{
		partly, result, foreign, cut, {ID: "failed", Status: record.Failed}, {ID: "half", Status: record.Incomplete, Text: "Hal", Items: partly.Items},
		triples("other", "Ivy owns Varo."),
	}, noValidation)
	wantCounts(t, p.Dropped.Documents, map[string]int{"a result that is failed": 1, "a result that is incomplete": 1, "not labelled for ner": 1})
	wantCounts(t, p.Dropped.Labels, map[string]int{"not in the schema": 1, string(tasks.Doubtful): 1, string(tasks.NotASpan): 1})
	taught := map[string]int{}
	for _, row := range p.train {
		_, sentence, _ := strings.Cut(row.Messages[0].Content, "Text: ")
		taught[sentence] = 1
	}
	wantCounts(t, taught, map[string]int{"Ada left.": 1, "Di sang.": 1, "Fay drank tea.": 1})
}

func TestOnlySilverSetsAreFiltered(t *testing.T) {
	const long = "Ada Renwick was born in Hull, and after many years of study in several countries she came back to work for Kestrel."
	silver := func(r record.Record) record.Record {
		r.Model = "aligner"
		return r
	}
	result := silver(triples("result", "It rained."))
	result.Settings = &record.Settings{}
	p := prepare(t, openKG, []record.Record{
		silver(triples("good", long+" Hull is cold.", "Ada Renwick", "place of birth", "Hull", "Ada Renwick", "Works For", "Kestrel")),
		silver(triples("one triple", "Then "+long, "Ada Renwick", "born_in", "Hull")),
		silver(triples("short", "Bo owns Varo in Oslo.", "Bo", "owns", "Varo", "Varo", "located_in", "Oslo")),
		triples("curated", "Cy admires Di.", "Cy", "admires", "Di"), result,
		triples("wordy", "Ed left Fay.", "Ed", "at one time or another left", "Fay"),
	}, noValidation)
	wantCounts(t, p.Dropped.Documents, map[string]int{"silver, and not of 100-1500 characters": 1, "silver, and not of 2-15 triples": 1})
	wantCounts(t, p.Dropped.Sentences, map[string]int{"silver, with no triple": 1, "holds " + string(tasks.Wordy): 1})
	wantLines(t, p.lines(),
		`Types:‹ ["person","location","organization"]›location:‹ ["Hull"]›`,
		`Triples:‹ [["Ada Renwick","born_in","Hull"],["Ada Renwick","works_for","Kestrel"]]›`,
		`!Types:‹ []›`, `Triples:‹ [["Cy","admires","Di"]]›`, `Triples:‹ []›`, `!"none"`)
}

func TestPredicatesTakeTheSchemasNames(t *testing.T) {
	p := prepare(t, re, []record.Record{triples("a", "Ada joined Kestrel in Hull.", "Ada", "employed by", "Kestrel", "Ada", "lives in", "Hull")}, noValidation)
	wantLines(t, p.lines(), `works_for pairs:‹ [["Ada","Kestrel"]]›`)
	wantCounts(t, p.Dropped.Labels, map[string]int{"not in the schema": 1})
}

func TestCorrectionsReplaceResultsAndWeighMore(t *testing.T) {
	result, other := people("a", "Ada  met Bo.", "Ada"), people("b", "Cy left.", "Cy")
	result.Model, other.Model = "large", "large"
	correction := people("a", "Ada met Bo.", "Ada", "Bo")
	for _, records := range [][]record.Record{{result, other, correction}, {correction, other, result}} {
		p := prepare(t, ner, records, noValidation)
		lists := map[string]int{}
		for _, row := range p.train {
			if _, list, found := strings.Cut(marked(row), "person:"); found {
				lists[row.Document+list]++
			}
		}
		wantCounts(t, lists, map[string]int{`a‹ ["Ada","Bo"]›`: 1, `a#2‹ ["Ada","Bo"]›`: 1, `a#3‹ ["Ada","Bo"]›`: 1, `b‹ ["Cy"]›`: 1})
	}
}

func TestPartialCorrectionsReplaceOnlyTheirSentences(t *testing.T) {
	const text = "Ada met Bo. Cy met Di. Ed met Fay."
	first, second, result := people("a", text, "Ada", "Cy"), people("a", text, "Ada", "Bo"), people("a", text, "Bo", "Di", "Fay")
	first.Reviewed, second.Reviewed = []record.Offsets{{Start: 0, End: 22}}, []record.Offsets{{Start: 0, End: 11}}
	other := people("b", "Gus left.", "Gus")
	result.Model, other.Model = "large", "large"
	third := people("c", "Hal left.", "Hal")
	third.Model = "large"
	for seed := range uint64(20) {
		p := prepare(t, ner, []record.Record{first, second, result, other, third}, func(o *training.Options) { o.Seed = seed })
		wantLines(t, p.lines(), `person:‹ ["Ada","Bo"]›`, `person:‹ ["Cy"]›`, `person:‹ ["Fay"]›`, `!‹ ["Ada"]›`, `!‹ ["Bo"]›`, `!‹ ["Di"]›`)
	}
}

func TestAFailureRemovesOnlyAFolderThatItMade(t *testing.T) {
	existing := t.TempDir()
	for folder, stays := range map[string]bool{existing: true, filepath.Join(t.TempDir(), "new"): false} {
		_, err := training.Prepare(t.Context(), folder, must(ner.Settings()), nil, training.Defaults)
		if left, missing := os.ReadDir(folder); !errors.Is(err, training.ErrNothing) || (missing == nil) != stays || len(left) > 0 {
			t.Errorf("after %v, the folder holds %v: %v", err, left, missing)
		}
	}
}

func TestNoTextIsOnBothSidesOfTheSplit(t *testing.T) {
	var records []record.Record
	for i := range 60 {
		r := triples("same id", fmt.Sprintf("This letter is private. Ada joined Kestrel in week %d.", i), "Ada", "works_for", "Kestrel")
		if i%2 == 0 {
			r.Model, r.Settings = "large", &record.Settings{}
		}
		records = append(records, r)
	}
	p := prepare(t, re, records, func(o *training.Options) { o.MaxSilver = 10 })
	held := must(gold.Load(filepath.Join(p.folder, "validation-records.jsonl")))
	if got := [...]int{len(held), p.Validation.Curated, p.Train.Curated, p.Train.Silver}; got != [...]int{3, 3, 27, 10} || held[0].ID == held[1].ID {
		t.Fatalf("got %v, with ids %q and %q", got, held[0].ID, held[1].ID)
	}
	train := testenv.Read(t, filepath.Join(p.folder, "train.jsonl"))
	for _, r := range held {
		for sentence := range strings.SplitAfterSeq(r.Text, "private. ") {
			if strings.Contains(train, strings.TrimSpace(sentence)) {
				t.Errorf("%q is on both sides", sentence)
			}
		}
		if !slices.ContainsFunc(p.rows(t, "validation.jsonl"), func(row training.Row) bool { return row.Document == r.ID }) {
			t.Errorf("%s has no rows", r.ID)
		}
	}
	if again := prepare(t, re, records, func(o *training.Options) { o.MaxSilver = 10 }); train != testenv.Read(t, filepath.Join(again.folder, "train.jsonl")) {
		t.Error("the same seed gave other rows")
	}
}

func BenchmarkPrepareLongDocument(b *testing.B) {
	for _, sentences := range []int{1000, 10000} {
		long := people("long", "")
		var text strings.Builder
		for i := range sentences {
			at := &record.Offsets{Start: text.Len(), End: text.Len() + 3}
			long.Entities = append(long.Entities, record.Entity{Mention: record.Mention{Text: "Ada", Type: "person", Offsets: at}})
			fmt.Fprintf(&text, "Ada wrote page %d of the report. ", i)
		}
		long.Text = text.String()
		b.Run(fmt.Sprint(sentences), func(b *testing.B) {
			for b.Loop() {
				must(training.Prepare(b.Context(), b.TempDir(), must(ner.Settings()), []training.Source{{Records: []record.Record{long}}}, training.Defaults))
			}
		})
	}
}
