package tasks

import (
	"os"
	"slices"
	"strings"
	"testing"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/models"
	"chatie-local/record"
	"chatie-local/schema"
)

func TestMarkersWeighTheModelsOdds(t *testing.T) {
	unsure, sureOfFact, sureOfDenial := []float64{0.4, 0.2, 0.2, 0.2}, []float64{0.997, 0.001, 0.001, 0.001}, []float64{0.02, 0.96, 0.01, 0.01}
	part := newPlan(Settings{Task: record.RE, Strategy: ChatIE, Language: "en"}).newPart(&schema.Schema{})
	for _, test := range []struct {
		text string
		odds []float64
		want string
	}{
		{"Ada pays Olu.", unsure, stated},
		{"Ada doesn’t pay Olu.", unsure, record.Negated},
		{"Though it is not due, Ada pays Olu.", unsure, stated},
		{"According to Wren, Ada pays Olu.", unsure, record.Alleged},
		{"Ada pays Olu, unless it rains.", unsure, record.Conditional},
		{"Ada从未付款给Olu。", unsure, record.Negated},
		{"Ada not only pays Olu but feeds him.", sureOfFact, stated},
		{"It is untrue that Ada pays Olu.", sureOfDenial, record.Negated},
	} {
		s := part.newSentence(slices.Collect(document.New("", test.text).Windows()))
		if got := s.assertionOf(&candidate{places: slices.Concat(s.own.Find("Ada"), s.own.Find("Olu"))}, assertions, test.odds); got != test.want {
			t.Errorf("%q: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestADenialReachesAlongAListAndNoFurther(t *testing.T) {
	part := newPlan(Settings{Task: record.NER, Strategy: ChatIE, Language: "en"}).newPart(&schema.Schema{})
	for text, want := range map[string]string{
		"No evidence of pneumonia.": "absent", "She has no fever, dry cough, pneumonia or rash.": "absent", "Later, pneumonia was ruled out.": "absent",
		"No fever, but pneumonia.": "present", "She has pneumonia without effusion.": "present", "With no fever, pneumonia set in.": "present",
		"Patient No. 4 came on 4 May for pneumonia.": "present", "It may be pneumonia.": "possible", "No pneumonia.": "absent",
	} {
		s := part.newSentence(slices.Collect(document.New("", text).Windows()))
		if got := s.assertionOf(&candidate{kind: entity, places: s.own.Find("pneumonia")}, []string{"present", "absent", "possible"}, []float64{0.8, 0.1, 0.1}); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// BenchmarkAssertions measures accuracy, not time. The model in CHATIE_MODEL is given each model-labelled item, and asked for its assertion.
func BenchmarkAssertions(b *testing.B) {
	model, err := models.Open(b.Context(), os.Getenv("CHATIE_MODEL"), models.Options{})
	if err != nil {
		b.Skip(err)
	}
	defer model.Close()
	running := engine.New(model.Backends[0], model.Limits)
	defer running.Close()
	for file, k := range map[string]kind{"assertions": relation, "findings": entity} {
		examples, err := record.ReadFile("testdata/" + file + ".jsonl")
		if err != nil {
			b.Fatal(err)
		}
		outcomes := map[[2]string]int{}
		for _, name := range []string{"contract", "litigation", "clinical"} {
			own := slices.DeleteFunc(slices.Clone(examples), func(r record.Record) bool { return k == relation && !strings.HasPrefix(r.ID, name) })
			if k == relation || name == "clinical" {
				askAssertions(b, running, model, name, k, own, outcomes)
			}
		}
		right, denied, deniedAsFact := 0, 0, 0
		for outcome, count := range outcomes {
			plain := func(i int) bool { return record.Attributes{record.Assertion: outcome[i]}.PlainFact() }
			if outcome[0] == outcome[1] {
				right += count
			}
			if !plain(0) {
				denied, deniedAsFact = denied+count, deniedAsFact+count*int(indicator(plain(1)))
			}
		}
		b.Logf("%s: %d of %d right; %d of the %d that are not plain facts came out as such; [label answer] %v", file, right, len(examples), deniedAsFact, denied, outcomes)
	}
}

func askAssertions(b *testing.B, runner engine.Runner, model *models.Model, name string, k kind, examples []record.Record, outcomes map[[2]string]int) {
	labels, _ := schema.Load(name)
	task := map[kind]record.Task{relation: record.RE, entity: record.NER}[k]
	plan, err := NewPlan(Settings{Task: task, Schema: labels, Strategy: ChatIE, Constraint: engine.Matcher, Language: "en"}, model.Chat, model.Limits.MaxLength)
	if err != nil {
		b.Fatal(err)
	}
	var passages [][]*sentence
	for i := range examples {
		passages = slices.AppendSeq(passages, plan.parts[0].placeExample(&examples[i]))
	}
	_, err = plan.askEach(b.Context(), runner, passages, func() {}, func(s *sentence, c engine.Conversation) error {
		for _, l := range s.gold.of(k) {
			s.candidates.statement(k, l.name, l.places...).propose(l.name, &proposal{1, 1, 1})
			c.Say(s.teach(-1)[0].text) // Stage I.
		}
		if k == entity {
			return s.describe(c)
		}
		return s.check(c, s.candidates)
	})
	if err != nil {
		b.Fatal(err)
	}
	for _, s := range slices.Concat(passages...) {
		for i, l := range s.gold.of(k) {
			outcomes[[2]string{l.attributes[record.Assertion], s.candidates[i].attributes[record.Assertion]}]++
		}
	}
}
