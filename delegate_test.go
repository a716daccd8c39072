package chatie_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/internal/testenv"
	"chatie-local/record"
	"chatie-local/tasks"
)

// firstWord takes each sentence's first word for a person.
func firstWord(turn, line string) []string {
	name := append(strings.Fields(scripted.Sentence(turn)), "")[0]
	return scripted.Complete([]string{"Types: [\"person\"]\n", fmt.Sprintf("person: [%q]\n", name), fmt.Sprintf("%q: \"person\"\n", name)}, line)
}

func withContext(t *testing.T, tokens int) *chatie.Extractor {
	limits := scripted.Limits
	limits.MaxLength = tokens
	extractor, _ := oracle.New(byteChat, limits, firstWord)
	return closeAfter(t, extractor)
}

func asJSON(results iter.Seq2[*record.Record, error]) (lines []string) {
	for result, err := range results {
		lines = append(lines, string(must(json.Marshal(must(result, err)))))
	}
	return lines
}

// delegated has the adopted task answer each passage alone, by way of JSON. A passage with FAIL in it fails.
func delegated(t *testing.T, task, adopted *chatie.Task, documents []*document.Document) []string {
	assignments, groups, asked := make(chan *chatie.Assignment), make(chan []chatie.Errand), make(chan *chatie.Assignment, 100)
	go func() {
		defer close(groups)
		for a := range assignments {
			var errand chatie.Errand
			if err := json.Unmarshal(must(json.Marshal(a.Errand)), &errand); err != nil || strings.Contains(errand.Windows[0].Text, "FAIL") {
				a.Fail(errors.New("it failed"))
				continue
			}
			asked <- a
			groups <- []chatie.Errand{errand}
		}
	}()
	ended := make(chan error)
	go func() {
		ended <- adopted.AnswerAll(t.Context(), groups, func(found []tasks.Findings) { (<-asked).Finish(found[0]) })
	}()
	lines := asJSON(task.DelegateAll(t.Context(), slices.Values(documents), chatie.Hooks{}, assignments))
	if close(assignments); <-ended != nil {
		t.Error("AnswerAll failed")
	}
	return lines
}

func TestADelegatedRunGivesTheLocalRecords(t *testing.T) {
	fitted, split := chatie.Request{Types: []string{"person"}}, chatie.Request{Types: []string{"person"}, MinConfidence: new(0.0)}
	for i := range 70 {
		name := fmt.Sprintf("Ada%c%c", 'a'+i%26, 'a'+i/26)
		_, example := entities(name+" came to the hearing.", "person", name)
		if i%3 == 0 {
			example = record.Record{Text: fmt.Sprintf("Rain fell on day %d.", i), Items: record.Items{Entities: []record.Entity{}}}
		}
		fitted.Examples, split.Types = append(fitted.Examples, example), append(split.Types, fmt.Sprintf("kind of thing that has the number %d", i))
	}
	documents := []*document.Document{
		document.New("wrapped", "Adazz came to the hear-\r\ning.  Rain fell.\n\nOlu left."), document.New("empty", ""),
		document.New("chinese", "林岚 去了医院。"), document.New("unreadable", "\xff"),
	}
	for name, request := range map[string]chatie.Request{"fitted": fitted, "split": split, "events": {Task: record.EE, Types: []string{"visit"}}} {
		t.Run(name, func(t *testing.T) {
			task := must(withContext(t, 6000).Prepare(t.Context(), request))
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			adopted := must(withContext(t, 30000).Adopt(t.Context(), must(task.Brief())))
			got, want := delegated(t, task, adopted, documents), asJSON(task.ExtractAll(t.Context(), slices.Values(documents), chatie.Hooks{}))
			if !slices.Equal(got, want) || adopted.Stats().FitTokens != 0 || adopted.Settings().Fitted != (name == "fitted") {
				t.Errorf("with %+v\ngot  %s\nwant %s", adopted.Settings(), got, want)
			}
			if larger := must(withContext(t, 30000).Prepare(t.Context(), request)); name == "split" && larger.Settings() == task.Settings() {
				t.Error("the schema was not split")
			}
		})
	}
}

func TestAFailedPassageFailsItsWholeDocumentAndNoOther(t *testing.T) {
	extractor := withContext(t, 6000)
	task := must(extractor.Prepare(t.Context(), chatie.Request{Types: []string{"person"}}))
	lines := delegated(t, task, must(extractor.Adopt(t.Context(), must(task.Brief()))), []*document.Document{
		document.New("a", "Ada came.\n\nFAIL here.\n\nFAIL again.\n\nOlu left."), document.New("b", "Ada came."),
	})
	if !strings.Contains(lines[0], `"status":"failed","problems":["it failed"],`) || strings.Contains(lines[0], "entities") || !strings.Contains(lines[1], `"type":"person"`) {
		t.Error(lines)
	}
}

func TestAdoptRefusesWhatWouldGiveOtherResults(t *testing.T) {
	brief := must(must(withContext(t, 8000).Prepare(t.Context(), chatie.Request{Types: []string{"person"}})).Brief())
	other := withContext(t, 8000).Model()
	other.Digest = "other"
	for want, extractor := range map[string]*chatie.Extractor{"--context": withContext(t, 300), "other prompts": chatie.New(other)} {
		if _, err := extractor.Adopt(t.Context(), brief); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := withContext(t, 6000).Adopt(t.Context(), brief); err != nil {
		t.Errorf("a smaller context that holds the same prompts gave %v", err)
	}
}

func TestDocumentsCutShortByCancellationAreNotAFinishedRun(t *testing.T) {
	task, ctx := must(withContext(t, 6000).Prepare(t.Context(), chatie.Request{Types: []string{"person"}})), &testenv.Ending{Context: context.Background()}
	documents := func(yield func(*document.Document) bool) {
		yield(document.New("empty", ""))
		ctx.Ended.Store(true)
	}
	for name, results := range map[string]iter.Seq2[*record.Record, error]{
		"ExtractAll": task.ExtractAll(ctx, documents, chatie.Hooks{}), "DelegateAll": task.DelegateAll(ctx, documents, chatie.Hooks{}, nil),
	} {
		ctx.Ended.Store(false)
		var last error
		for _, err := range results {
			last = err
		}
		if !errors.Is(last, context.Canceled) {
			t.Errorf("%s ended with %v", name, last)
		}
	}
}
