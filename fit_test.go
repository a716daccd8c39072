package chatie_test

import (
	"fmt"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/internal/scripted"
	"chatie-local/record"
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
