package chatie_test

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/internal/testenv"
	"chatie-local/models"
	"chatie-local/record"
	"chatie-local/schema"
)

func qwenChat(t *testing.T) *engine.Chat {
	t.Helper()
	if testing.Short() {
		t.Skip("a real vocabulary is slow")
	}
	chat, free, err := models.OpenChat(testenv.Source("models/ggml-vocab-qwen2.gguf"),
		testenv.Read(t, testenv.Source("models/templates/Qwen-Qwen2.5-7B-Instruct.jinja")))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(free)
	return chat
}

// replay runs a model that prefers the gold, on a real vocabulary.
func replay(t *testing.T, chat *engine.Chat, request chatie.Request, gold []record.Record) (results []record.Record, stats chatie.Stats) {
	t.Helper()
	request.Language = document.Language(gold[0].Text) // One for all, as the script has.
	limits := scripted.Limits
	limits.ThinTokens = 0
	extractor, _ := oracle.New(chat, limits, scripted.BySentence(must(oracle.Lines(request, chat, limits.MaxLength, gold...))))
	task := must(closeAfter(t, extractor).Prepare(t.Context(), request))
	var documents []*document.Document
	for _, r := range gold {
		documents = append(documents, document.New(r.ID, r.Text))
	}
	for result, err := range task.ExtractAll(t.Context(), slices.Values(documents), chatie.Hooks{}) {
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, *result)
	}
	return results, task.Stats()
}

// facts lists a record's labels, each with the values that must be spans.
func facts(task record.Task, r record.Record) map[string][]string {
	all := map[string][]string{}
	add := func(label string, mentions ...record.Mention) {
		var values []string
		for _, m := range mentions {
			values = append(values, strings.TrimSpace(m.Text))
		}
		all[label+"|"+strings.Join(values, "|")] = values
	}
	switch task {
	case record.NER:
		for _, e := range r.Entities {
			add(e.Type, e.Mention)
		}
	case record.EE:
		for _, e := range r.Events {
			for _, argument := range e.Arguments {
				add(e.Type+argument.Role, argument.Mention)
			}
		}
	default:
		for _, link := range r.Relations {
			add(link.Predicate, link.Subject, link.Object)
			for name, value := range link.Qualifiers {
				add(link.Predicate+name, link.Subject, link.Object, value)
			}
		}
	}
	return all
}

func TestTheGoldCanBeWritten(t *testing.T) {
	data, chat := testenv.Data(t), qwenChat(t)
	for task, sets := range map[record.Task][]string{
		record.NER: {"msra", "conllpp", "bc5cdr", "inlegalner", "ener", "crossner_ai", "crossner_science", "ade"},
		record.RE:  {"duie2", "conll04", "ade", "nyt11"},
		record.EE:  {"duee1", "phee", "casie"},
		record.KG:  {"conll04"},
	} {
		for _, set := range sets {
			gold := must(record.ReadFile(filepath.Join(data, set, "dev.jsonl")))
			if len(gold[0].Text) > 800 {
				gold = gold[:30] // Whole articles.
			}
			results, _ := replay(t, chat, chatie.Request{Task: task, Schema: must(schema.Load(filepath.Join(data, set, "labels.json")))}, gold)
			verbatim, written := 0, 0
			for i, r := range gold {
				found := facts(task, results[i])
				for fact, values := range facts(task, r) {
					if slices.ContainsFunc(values, func(value string) bool { return !strings.Contains(r.Text, value) }) {
						continue
					}
					if verbatim++; found[fact] != nil {
						written++
					}
				}
			}
			// In whole articles, some arguments stand after their trigger's sentence, or in another paragraph.
			least := cmp.Or(map[string]float64{"casie": 0.96}[set], 0.98)
			if t.Logf("%s %s: %d of %d", task, set, written, verbatim); float64(written) < least*float64(verbatim) {
				t.Errorf("%s %s: under %v", task, set, least)
			}
		}
	}
}

func TestTokensDoNotGrowWithTheSchema(t *testing.T) {
	chat := qwenChat(t)
	request := chatie.Request{Task: record.EE, Schema: must(schema.Load("duee1"))}
	gold := []record.Record{{Text: "老画家周岚昨天在苏州去世。", Items: record.Items{Events: []record.Event{{
		Type: "人生-死亡", Trigger: &record.Mention{Text: "去世"}, Arguments: []record.Argument{{Role: "死者", Mention: record.Mention{Text: "周岚"}}},
	}}}}}
	results, many := replay(t, chat, request, gold)
	wantItems(t, &results[0], "人生-死亡 去世@10-12; 死者: 周岚@3-5")
	request.Types = []string{"人生-死亡", "人生-结婚", "产品行为-发布", "财经/交易-融资"}
	_, few := replay(t, chat, request, gold)
	with65, with4 := many.TokensFed-many.PrefixTokens, few.TokensFed-few.PrefixTokens
	if t.Logf("%d tokens with 65 types, %d with 4", with65, with4); float64(with65) > 1.3*float64(with4) {
		t.Fail()
	}
}
