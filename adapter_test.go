package chatie_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/internal/scripted"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

func tuningFor(request chatie.Request) *tasks.Tuning {
	return must(tasks.NewTuning(must(request.Settings())))
}

// tuned is a model that finds Ada and Kestrel, and notes each user's turn that it answers.
func tuned(t *testing.T, tuning *tasks.Tuning) (*chatie.Extractor, map[string]bool) {
	lines := []string{`Types: ["person","organization"]`, `person: ["Ada"]`, `organization: ["Kestrel"]`, `"Ada": "person"`, `"Kestrel": "organization"`}
	for i := range lines {
		lines[i] += "\n"
	}
	turns := map[string]bool{}
	model := following(t, func(turn, line string) []string {
		turns[turn] = true
		return scripted.Complete(lines, line)
	}).Model()
	model.Tuning = tuning
	return chatie.New(model), turns
}

func TestATunedModelReadsItsOwnPromptAndNothingElse(t *testing.T) {
	tuning := tuningFor(chatie.Request{})
	tuning.Instructions, tuning.Revision = "As an older revision put it.", tasks.Revision-1
	extractor, turns := tuned(t, must(tasks.ParseTuning(must(json.Marshal(tuning)))))
	var warning string
	_, example := entities("Bo left.", "person", "Bo")
	request := chatie.Request{Examples: []record.Record{example}, OnWarning: func(given string) { warning = given }}
	wantItems(t, extract(t, extractor, "Ada joined Kestrel.", request), "person Ada@0-3", "organization Kestrel@11-18")
	wantItems(t, extract(t, extractor, "Ada joined Kestrel.", chatie.Request{Types: []string{"Person"}}), "person Ada@0-3")
	if len(turns) != 1 || !turns["As an older revision put it.\n\nText: Ada joined Kestrel."] || !strings.Contains(warning, "examples are not used") {
		t.Errorf("read %v, and warned %q", turns, warning)
	}
}

func TestExamplesFitATunedModelUnseen(t *testing.T) {
	tuning := tuningFor(chatie.Request{Task: record.RE})
	extractor, turns := tuned(t, tuning)
	var request chatie.Request
	for i := range 40 {
		_, example := entities(fmt.Sprintf("Ada joined Kestrel in week %d.", i), "person", "Ada")
		example.Relations = []record.Relation{{Subject: record.Mention{Text: "Ada"}, Predicate: "works_for", Object: record.Mention{Text: "Kestrel"}}}
		request.Examples = append(request.Examples, example)
	}
	if task := must(extractor.Prepare(t.Context(), request)); task.Settings().Task != record.RE || len(turns) != 40 {
		t.Fatalf("task %s read %d texts", task.Settings().Task, len(turns))
	}
	for turn := range turns {
		if !strings.HasPrefix(turn, tuning.Instructions+"\n\nText: Ada") {
			t.Fatalf("read %q", turn)
		}
	}
}

func TestWhatWouldChangeATunedPromptIsRefused(t *testing.T) {
	general, types := must(schema.Load("general")), []string{"person", "organization"}
	extractor, _ := tuned(t, tuningFor(chatie.Request{Schema: general, Types: types}))
	if _, err := extractor.Prepare(t.Context(), chatie.Request{Schema: general, Types: types, Language: "en", Strategy: tasks.ChatIE}); err != nil {
		t.Errorf("the request that it was trained for: %v", err)
	}
	for want, request := range map[string]chatie.Request{
		"trained for ner, not re": {Task: record.RE}, "general differs": {Schema: general}, "not single": {Strategy: tasks.Single},
		"not zh": {Language: "zh"}, "wording 1": {Wording: 1}, "picks among its labels": {Types: []string{"date"}},
	} {
		if _, err := extractor.Prepare(t.Context(), request); !errors.Is(err, chatie.ErrRequest) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestManifestsThatCannotBeFollowedAreRefused(t *testing.T) {
	good := string(must(json.Marshal(tuningFor(chatie.Request{}))))
	for want, manifest := range map[string]string{
		"update chatie-local": strings.Replace(good, `"version":1`, `"version":2`, 1), "damaged": good[:100],
		"words differently": strings.ReplaceAll(good, `"Types: `, `"Kinds: `), "no task": strings.Replace(good, `"ner"`, `"pos"`, 1),
	} {
		if _, err := tasks.ParseTuning([]byte(manifest)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryBuiltinSchemaCanBeTunedFor(t *testing.T) {
	for _, name := range schema.Builtin() {
		labels := must(schema.Load(name))
		for _, task := range []record.Task{record.NER, record.RE, record.EE, record.KG} {
			if request := (chatie.Request{Task: task, Schema: labels}); labels.Supports(task) == nil {
				request.Tuning = must(tasks.ParseTuning(must(json.Marshal(tuningFor(request)))))
				if err := request.Check(); err != nil || len(request.Tuning.Specimen) < 2 {
					t.Errorf("%s for %s: %v, with the specimen %q", name, task, err, request.Tuning.Specimen)
				}
			}
		}
	}
}
