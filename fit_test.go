package chatie_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/scripted"
	"chatie-local/record"
	"chatie-local/schema"
)

// The model calls every clinic a person and never notices the drug. The examples must put both right.
func TestAFitCorrectsAModelAndIsCached(t *testing.T) {
	sentence := func(i int) (string, []string) {
		person, drug := fmt.Sprintf("Ada%c%c", 'a'+i%26, 'a'+i/26), fmt.Sprintf("%c%cpril", 'a'+i/26, 'a'+i%26)
		return fmt.Sprintf("%s took %s at Lindmere on day %d.", person, drug, i), []string{"person", person, "drug", drug}
	}
	var request chatie.Request
	for i := range 70 {
		text, pairs := sentence(i)
		labels, example := entities(text, pairs...)
		request.Types, request.Examples = labels.Types, append(request.Examples, example)
	}
	extractor := following(t, func(turn, line string) []string {
		name := strings.Fields(scripted.Sentence(turn))[0]
		return scripted.Complete([]string{
			"Types: [\"person\"]\n", fmt.Sprintf("person: [%q,\"Lindmere\"]\n", name), fmt.Sprintf("%q: \"person\"\n", name), "\"Lindmere\": \"person\"\n",
		}, line)
	})
	text, _ := sentence(200)
	fitTokens := func(request chatie.Request, want ...string) int {
		task := must(extractor.Prepare(t.Context(), request))
		result := must(task.Extract(t.Context(), text))
		if wantItems(t, result, want...); result.Settings.Fitted == request.Unfitted {
			t.Errorf("settings: %+v", result.Settings)
		}
		return task.Stats().FitTokens
	}
	right := []string{"person Adash@0-5", "drug hspril@11-17"}
	first, second := fitTokens(request, right...), fitTokens(request, right...)
	request.FitAll = true
	whole, wholeAgain := fitTokens(request, right...), fitTokens(request, right...)
	request.Unfitted = true
	none := fitTokens(request, "person Adash@0-5", "person Lindmere@21-29")
	if first == 0 || whole == 0 || second+wholeAgain+none != 0 {
		t.Errorf("fits took %d, %d, %d, %d and %d tokens", first, second, whole, wholeAgain, none)
	}
}

func TestOnlyReviewedSentencesTeach(t *testing.T) {
	request, example := entities("Ada came to the hearing. Nobody labelled Olu in this one.", "person", "Ada")
	example.Reviewed = []record.Offsets{{End: 24}}
	request.Examples = []record.Record{example}
	if prompt := promptOf(request); !strings.Contains(prompt, "Ada came") || strings.Contains(prompt, "Olu") {
		t.Errorf("the prompt is %q", prompt)
	}
}

// The model lists a second event that never holds, and a full stop as a trigger. Each has the same argument as the right event.
func TestAFittedRunChecksEachArgumentOnce(t *testing.T) {
	request := chatie.Request{Task: record.EE, Schema: must(schema.Parse("test", []byte("events: [{name: hire, roles: [worker]}, {name: fire, roles: [worker]}]")))}
	for i := range 60 {
		request.Examples = append(request.Examples, record.Record{Text: fmt.Sprintf("We hired and welcomed Ada on day %d.", i), Items: record.Items{Events: []record.Event{{
			Type: "hire", Trigger: &record.Mention{Text: "hired"}, Arguments: []record.Argument{{Role: "worker", Mention: record.Mention{Text: "Ada"}}},
		}}}})
	}
	const arguments = `: [["worker","Ada"]]`
	extractor := writing(t, `Events: ["hire","fire"]`, `hire: ["hired","welcomed","."]`, `fire: ["day"]`, `"Ada": "worker"`,
		`Arguments of "hired"`+arguments, `Arguments of "welcomed"`+arguments, `Arguments of "day"`+arguments,
		`Claim "hire: hired": "stated"`, `Claim "hire: welcomed": "stated"`, `Claim "fire: day": "stated"`)
	var trace strings.Builder
	documents := slices.Values([]*document.Document{document.New("", "We hired and welcomed Ada on day 99.")})
	for result, err := range must(extractor.Prepare(t.Context(), request)).ExtractAll(t.Context(), documents, chatie.Hooks{Trace: &trace}) {
		wantItems(t, must(result, err), "hire hired@3-8; worker: Ada@22-25", "hire welcomed@13-21; worker: Ada@22-25")
	}
	if checks := strings.Count(trace.String(), `"Ada": "worker"`); checks != 1 {
		t.Errorf("the argument was checked %d times:\n%s", checks, &trace)
	}
}

func TestAGraphsExamplesListEntitiesOnlyIfTheyLabelThem(t *testing.T) {
	_, example := entities("Ada joined Kestrel.", "person", "Ada")
	example.Relations = []record.Relation{{Subject: record.Mention{Text: "Ada", Type: "person"}, Predicate: "joined", Object: record.Mention{Text: "Kestrel"}}}
	for _, labelled := range []bool{true, false} {
		if !labelled {
			example.Entities = nil
		}
		prompt := promptOf(chatie.Request{Task: record.KG, Examples: []record.Record{example}})
		if strings.Contains(prompt, "\nEntities: ") != labelled || !strings.Contains(prompt, "\nTriples: [[") {
			t.Errorf("with labelled entities %v, the prompt is %q", labelled, prompt)
		}
	}
}
