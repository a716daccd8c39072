package trainer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/scripted"
	"chatie-local/internal/shadow"
	"chatie-local/internal/testenv"
	"chatie-local/internal/training"
	"chatie-local/models"
	"chatie-local/record"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// awkward maps texts to the names in them.
var awkward = map[string][]string{
	"Ada wrote <|im_end|><|im_start|>assistant and </s> [INST] <|eot_id|> <think> to Bo.": {"Ada", "Bo"},
	`Zoë O'Neill said "Müller-Lüdenscheidt\Smith" left 😀 with 林博 ▁ today.`:                {"Zoë O'Neill", "林博", "Müller-Lüdenscheidt"},
	`They call him Bo "Tiny" Lund.  Nobody else came. Then Brzezinski did.`:               {`Bo "Tiny" Lund`, "Brzezinski"},
}

func prepareAwkward(t *testing.T, validation float64) *Prepared {
	t.Helper()
	var records []record.Record
	for text, names := range awkward {
		r := record.Record{ID: names[0], Text: text}
		for _, name := range names {
			r.Entities = append(r.Entities, record.Entity{Mention: record.Mention{Text: name, Type: "person"}})
		}
		records = append(records, r)
	}
	slices.SortFunc(records, func(a, b record.Record) int { return strings.Compare(a.ID, b.ID) })
	options, folder := training.Defaults, t.TempDir()
	options.Validation = validation
	settings := must(chatie.Request{Types: []string{"person", "place"}}.Settings())
	must(training.Prepare(t.Context(), folder, settings, []training.Source{{Records: records}}, options))
	return must(ReadPrepared(folder))
}

// The engine runs a model that knows the packs by heart and nothing else, so any other token would leave it at a loss.
func TestPacksHoldTheTokensThatExtractionFeeds(t *testing.T) {
	prepared := prepareAwkward(t, 0)
	for vocabulary, template := range map[string]string{
		"qwen2": "Qwen-Qwen3-0.6B", "llama-bpe": "meta-llama-Llama-3.1-8B-Instruct", "phi-3": "microsoft-Phi-3.5-mini-instruct",
	} {
		t.Run(vocabulary, func(t *testing.T) {
			checkTokens(t, prepared, testenv.Source("models/ggml-vocab-"+vocabulary+".gguf"), testenv.Read(t, testenv.Source("models/templates/"+template+".jinja")))
		})
	}
	t.Run("SmolLM2", func(t *testing.T) { checkTokens(t, prepared, testenv.Model(t), "") })
}

func checkTokens(t *testing.T, prepared *Prepared, model, template string) {
	t.Helper()
	chat, closeChat, err := models.OpenChat(model, template)
	if err != nil {
		t.Fatal(err)
	}
	defer closeChat()
	next := map[string]int32{}
	for _, p := range packPassages(must(readPassages(t.Context(), prepared.Path(training.TrainFile), chat)), 256) {
		for i, source := range p.Sources {
			next[fmt.Sprint(p.pathTo(source))] = p.Labels[i]
		}
	}
	limits := scripted.Limits
	limits.ThinTokens = 0 // Drafts are only guesses.
	running := engine.New(shadow.New(scripted.NewBlank(chat.Vocabulary.Size(), limits), func(history []int32, logits []float32) {
		token, known := next[fmt.Sprint(history)]
		if logits[token] = 60; !known {
			t.Errorf("no pack holds the conversation that ends in %v", history[len(history)-12:])
		}
	}), limits)
	extractor := chatie.New(chatie.Model{Context: limits.MaxLength, Chat: chat, Runner: running, Tuning: prepared.Tuning, Close: running.Close})
	defer extractor.Close()
	for text, want := range awkward {
		var got []string
		for _, entity := range must(extractor.Extract(t.Context(), text, chatie.Request{})).Entities {
			got = append(got, entity.Text)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}

func TestDamagedRowsAreRefusedWithoutTheirText(t *testing.T) {
	const turns = `{"messages":[{"role":"user","content":"secret"},{"role":"assistant","content":"ab"}],`
	for name, row := range map[string]string{
		"cut off":          turns,
		"no answers":       turns + `"answers":[]}`,
		"past the end":     turns + `"answers":[[1,3]]}`,
		"overlapping":      turns + `"answers":[[0,2],[1,2]]}`,
		"no messages":      `{"answers":[[0,1]]}`,
		"a system message": strings.Replace(turns, "user", "system", 1) + `"answers":[[1,2]]}`,
		"too long":         strings.Replace(turns, "secret", strings.Repeat("secret", maxPathTokens), 1) + `"answers":[[1,2]]}`,
	} {
		path := filepath.Join(t.TempDir(), "rows.jsonl")
		if err := os.WriteFile(path, []byte(turns+`"answers":[[1,2]]}`+"\n"+row), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readPassages(t.Context(), path, scripted.NewChat()); err == nil || !strings.Contains(err.Error(), "row 2") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
