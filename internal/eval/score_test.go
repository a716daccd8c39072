package eval

import (
	"flag"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"chatie-local/record"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const story = "Ada Renwick left Kestrel in Bogotá for Heron. Ada Renwick sued Kestrel."

// at is the first place of a text in the story.
func at(text, entityType string) record.Mention {
	place, _ := firstPlace(story, text)
	return record.Mention{Text: text, Type: entityType, Offsets: &place}
}

func entity(text, entityType string, confidence float64) record.Entity {
	return record.Entity{Mention: at(text, entityType), Confidence: confidence}
}

func triple(subject, predicate, object string) record.Relation {
	return record.Relation{Subject: record.Mention{Text: subject}, Predicate: predicate, Object: record.Mention{Text: object}}
}

func withEntities(entities ...record.Entity) []record.Record {
	return []record.Record{{ID: "a", Text: story, Items: record.Items{Entities: entities}}}
}

func withRelations(relations ...record.Relation) []record.Record {
	return []record.Record{{ID: "a", Text: story, Items: record.Items{Relations: relations}}}
}

func mustScore(t testing.TB, task record.Task, gold, predictions []record.Record, opts Options) Result {
	t.Helper()
	result, err := Score(task, gold, Run{Name: "run", Predictions: predictions}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func metricNamed(t *testing.T, r Result, name string) Measure {
	t.Helper()
	i := slices.IndexFunc(r.Others, func(m Measure) bool { return m.Name == name })
	if i < 0 {
		t.Fatalf("no metric %s", name)
	}
	return r.Others[i]
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func TestRepeatedMentionsCountOnceByTextAndEachByOffsets(t *testing.T) {
	again := record.Entity{Mention: record.Mention{Text: "Kestrel", Type: "org", Offsets: &record.Offsets{Start: 63, End: 70}}}
	r := mustScore(t, record.NER, withEntities(entity("Kestrel", "org", 0), again), withEntities(again), Options{})
	equal(t, "text", r.Headline.Counts, Counts{1, 1, 1})
	equal(t, "offsets", metricNamed(t, r, "offsets").Counts, Counts{1, 1, 2})
}

func TestValuesAreUnwrappedAndAccentsFoldOnRequest(t *testing.T) {
	gold := withEntities(record.Entity{Mention: record.Mention{Text: " Ada  Renwick", Type: "x"}}, record.Entity{Mention: record.Mention{Text: "Bogota", Type: "x"}})
	predicted := withEntities(record.Entity{Mention: record.Mention{Text: "Ada Ren-\nwick", Normalized: "Ada Renwick", Type: "x"}}, entity("Bogotá", "x", 0))
	plain := mustScore(t, record.NER, gold, predicted, Options{})
	equal(t, "plain", plain.Headline.Counts, Counts{1, 2, 2})
	equal(t, "metrics without gold offsets", len(plain.Others), 0)
	equal(t, "folded", mustScore(t, record.NER, gold, predicted, Options{FoldAccents: true}).Headline.Counts, Counts{2, 2, 2})
}

func TestTwoSpellingsOfATypeAreReported(t *testing.T) {
	gold := withEntities(entity("Kestrel", "org", 0), entity("Heron", "Org. ", 0))
	notes := mustScore(t, record.NER, gold, gold, Options{}).Notes
	if len(notes) != 1 || !strings.HasSuffix(notes[0], `("org", "Org. ")`) {
		t.Errorf("notes = %q", notes)
	}
}

func TestErrorsAreSorted(t *testing.T) {
	gold := withEntities(entity("Ada Renwick", "person", 0), entity("Kestrel", "org", 0), entity("Heron", "org", 0))
	predicted := withEntities(entity("Renwick left", "person", 0.5), entity("Kestrel", "person", 0), entity("sued", "org", 0))
	e := mustScore(t, record.NER, gold, predicted, Options{}).Errors
	equal(t, "boundary", e.WrongBoundary, ErrorKind{1, []Example{{"a", "Ada Renwick [person]", "Renwick left [person]", 0.5, story}}})
	equal(t, "type", e.WrongType, ErrorKind{1, []Example{{"a", "Kestrel [org]", "Kestrel [person]", 0, story}}})
	equal(t, "missed", e.Missed, ErrorKind{1, []Example{{"a", "Heron [org]", "", 0, story}}})
	equal(t, "spurious", e.Spurious, ErrorKind{1, []Example{{"a", "", "sued [org]", 0, story}}})
}

func TestRelationMetrics(t *testing.T) {
	left := record.Relation{Subject: at("Ada Renwick", "person"), Predicate: "left", Object: at("Kestrel", "org")}
	mistyped, qualified := left, left
	mistyped.Object.Type = "place"
	qualified.Qualifiers = map[string]record.Mention{"where": at("Bogotá", "place")}
	r := mustScore(t, record.RE, withRelations(qualified), withRelations(left, mistyped, triple("Kestrel", "left", "Ada Renwick")), Options{})
	equal(t, "border", r.Headline.Counts, Counts{1, 2, 1})
	equal(t, "strict", metricNamed(t, r, "strict").Counts, Counts{1, 3, 1})
	equal(t, "qualified", metricNamed(t, r, "qualified").Counts, Counts{0, 2, 1})

	inverse := Options{Inverse: map[string]string{"lost": "left"}, IgnoreTypes: []string{"misspelt"}}
	r = mustScore(t, record.RE, withRelations(left), withRelations(triple("Kestrel", "lost", "Ada Renwick")), inverse)
	equal(t, "inverse", r.Headline.Counts, Counts{1, 1, 1})
	equal(t, "notes", r.Notes, []string{`names in the options that no label has: 1 ("misspelt")`})
}

func TestEventMetrics(t *testing.T) {
	event := func(trigger, who string, arguments ...record.Argument) []record.Record {
		arguments = append(arguments, record.Argument{Role: "who", Mention: at(who, "")}, record.Argument{Role: "from", Mention: at("Kestrel", "")})
		return []record.Record{{ID: "a", Text: story, Items: record.Items{Events: []record.Event{{Type: "leave", Trigger: new(at(trigger, "")), Arguments: arguments}}}}}
	}
	gold := event("left", "Ada Renwick", record.Argument{Role: "cue", Mention: at("for", "")})
	r := mustScore(t, record.EE, gold, event("sued", "Renwick"), Options{IgnoreRoles: []string{"cue"}})
	equal(t, "argument", r.Headline.Counts, Counts{1, 2, 2})
	equal(t, "trigger", metricNamed(t, r, "trigger").Counts, Counts{0, 1, 1})
	near(t, "characters", metricNamed(t, r, "characters").Correct, 1+2*7.0/(7+10))
	equal(t, "by type", []string{r.ByType[0].Name, r.ByType[1].Name}, []string{"leave / from", "leave / who"})
}

func TestFuzzyTriplesMatchOneToOne(t *testing.T) {
	gold := withRelations(triple("Ada_Renwick", "employer", "Kestrel_Bank"), triple("Ada_Renwick", "employer", "Kestrel_Shipping"))
	// The first fits both gold triples, and must leave the bank to the second.
	predicted := withRelations(triple("Ada", "works for", "Kestrel"), triple("renwick, ada", "employed_by", "Kestrel Bank"), triple("Ada", "worksAt", "Bank"))
	r := mustScore(t, record.KG, gold, predicted, Options{})
	equal(t, "fuzzy", r.Headline.Counts, Counts{2, 3, 2})
	equal(t, "exact", metricNamed(t, r, "exact").Counts, Counts{0, 3, 2})
	equal(t, "nodes", metricNamed(t, r, "nodes").Counts, Counts{3, 5, 3})
	equal(t, "missed", r.Errors.Missed.Count, 0)
}

func TestCandidatesFeedOnlyTheCurve(t *testing.T) {
	gold := withEntities(entity("Kestrel", "org", 0), entity("Heron", "org", 0))
	predicted := withEntities(entity("Kestrel", "org", 0.9), entity("sued", "org", 0.7))
	predicted[0].Candidates.Entities = []record.Entity{entity("Heron", "org", 0.29), entity("Kestrel", "org", 0.1)}
	r := mustScore(t, record.NER, gold, predicted, Options{})
	equal(t, "counts", r.Headline.Counts, Counts{1, 2, 2})
	equal(t, "held back and missed", []int{r.HeldBack, r.Errors.Missed.Count}, []int{1, 1})
	equal(t, "curve", r.Curve, []CurvePoint{{0.9, 1, 0.5, 2.0 / 3}, {0.7, 0.5, 0.5, 0.5}, {0.29, 2.0 / 3, 1, 0.8}})
	near(t, "ECE", r.Calibration.ECE, (0.1+0.7)/2)
	if r := mustScore(t, record.NER, gold, gold, Options{}); r.Curve != nil || r.Calibration != nil {
		t.Error("a run with no confidences has a curve or a calibration")
	}
}

func TestOnlyReviewedRangesAreScored(t *testing.T) {
	gold := withEntities(entity("Ada Renwick", "person", 0), entity("Heron", "org", 0))
	gold[0].Reviewed = []record.Offsets{{Start: 5, End: 20}, {Start: 0, End: 5}}
	predicted := withEntities(entity("Ada Renwick", "person", 0), entity("left", "org", 0), entity("Kestrel", "org", 0),
		record.Entity{Mention: record.Mention{Text: "sued", Type: "org"}})
	equal(t, "counts", mustScore(t, record.NER, gold, predicted, Options{}).Headline.Counts, Counts{1, 2, 1})
}

// copies are records with one entity each, and ids from 0.
func copies(n int) []record.Record {
	records := slices.Repeat(withEntities(entity("Heron", "org", 0)), n)
	for i := range records {
		records[i].ID = strconv.Itoa(i)
	}
	return records
}

func TestRecordsThatDoNotPair(t *testing.T) {
	gold, predicted := copies(5), copies(6)[1:]
	gold[4].Entities, gold[0].Complexity = nil, "hard"
	predicted[0].Status, predicted[0].Text, predicted[0].Answers = record.Failed, "", &record.Answers{Total: 1}
	predicted[1].Status, predicted[1].Answers = record.Incomplete, &record.Answers{Total: 3, ValidJSON: 3, Conforming: 2}
	r := mustScore(t, record.NER, gold, predicted, Options{})
	equal(t, "counts", r.Headline.Counts, Counts{2, 2, 4})
	equal(t, "records", r.Records, Coverage{4, []string{"0"}, []string{"1"}, []string{"2"}, []string{"4"}, []string{"5"}})
	equal(t, "notes", len(r.Notes), 5)
	equal(t, "answers", []float64{r.ValidJSON, r.Conformance}, []float64{0.75, 0.5})
	equal(t, "complexity", fmt.Sprint(r.ByComplexity[0].Name, r.ByComplexity[0].Counts, r.ByComplexity[1].Name), "1{2 2 3}hard")
}

func TestRefusals(t *testing.T) {
	otherText, crowded := copies(1), copies(1)
	otherText[0].Text += " "
	for i := range maxFacts {
		crowded[0].Entities = append(crowded[0].Entities, record.Entity{Mention: record.Mention{Text: strconv.Itoa(i), Type: "x"}})
	}
	for want, predictions := range map[string][]record.Record{
		`id "0" twice`: append(copies(1), copies(1)...), "another text": otherText, "limit is 10000": crowded,
	} {
		if _, err := Score(record.NER, copies(1), Run{Predictions: predictions}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIntervalIsSeededAndAsWideAsTheBinomial(t *testing.T) {
	score := func(seed uint64) Result {
		return mustScore(t, record.NER, copies(400), copies(200), Options{Seed: seed})
	}
	r := score(1)
	margin := 1.96 * math.Sqrt(0.25/400)
	if got := r.Headline.RecallInterval; math.Abs(got.Low-0.5+margin) > 0.008 || math.Abs(got.High-0.5-margin) > 0.008 {
		t.Errorf("interval %v, want 0.5 ± %.3f", got, margin)
	}
	equal(t, "same seed", score(1), r)
	equal(t, "examples", len(r.Errors.Missed.Examples), DefaultErrorExamples)
	if reflect.DeepEqual(score(2), r) {
		t.Error("the seed changes nothing")
	}
}

func BenchmarkScore(b *testing.B) {
	gold := slices.Repeat(withRelations(triple("Ada_Renwick", "employer", "Kestrel"), triple("Kestrel", "foundingDate", "1974-08-01")), 10_000)
	predicted := slices.Repeat(withRelations(triple("Ada Renwik", "works for", "Heron"), triple("Kestrel", "founded on", "1 August 1974")), len(gold))
	for i := range gold {
		gold[i].ID, predicted[i].ID = strconv.Itoa(i), strconv.Itoa(i)
	}
	for b.Loop() {
		mustScore(b, record.KG, gold, predicted, Options{})
	}
}
