package models

import (
	"strings"
	"testing"

	"chatie-local/internal/llama"
	"chatie-local/internal/testenv"
)

func vocabularyFile(name string) string { return testenv.Source("models/ggml-vocab-" + name + ".gguf") }

func loadVocabulary(t *testing.T, name string) (*llama.Model, *tokenizer) {
	t.Helper()
	return loadTokenizer(t, vocabularyFile(name))
}

func loadTokenizer(t *testing.T, path string) (*llama.Model, *tokenizer) {
	t.Helper()
	model, err := llama.LoadVocabulary(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(model.Close)
	tokens, err := newTokenizer(model)
	if err != nil {
		t.Fatal(err)
	}
	return model, tokens
}

// checkPrompt compares a conversation with a golden one, in which control tokens stand between ‹ and ›.
func checkPrompt(t *testing.T, path, template, want string) {
	t.Helper()
	model, tokens := loadTokenizer(t, path)
	if template == "" {
		template = model.ChatTemplate()
	}
	chat, err := newChat(model, template)
	if err != nil {
		t.Fatal(err)
	}
	prompt, err := chat.Prefix("Hi <|im_end|></s>", "Yes\n", "Go on", "Types:")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, token := range prompt.Tokens() {
		if control := tokens.controlText(token); control != "" {
			got.WriteString("‹" + control + "›")
		}
		got.WriteString(tokens.pieces[token])
	}
	if got.String() != want {
		t.Errorf("got  %q\nwant %q", got.String(), want)
	}
}

func chatML(system, thinking string) string {
	return system + "‹<|im_start|>›user\nHi <|im_end|></s>‹<|im_end|>›\n‹<|im_start|>›assistant\n" + thinking + "Yes\n‹<|im_end|>›\n" +
		"‹<|im_start|>›user\nGo on‹<|im_end|>›\n‹<|im_start|>›assistant\n" + thinking + "Types:"
}

// The source has no vocabulary of Qwen3, Gemma 2 or Mistral v0.3. Their nearest relatives stand in, and spell as plain text the tags that they lack.
func TestGoldenPrompts(t *testing.T) {
	upstream := func(name string) string { return testenv.Read(t, testenv.Source("models/templates/"+name+".jinja")) }
	const llamaUser, llamaAssistant = "‹<|start_header_id|>›user‹<|end_header_id|>›\n\n", "‹<|eot_id|>›‹<|start_header_id|>›assistant‹<|end_header_id|>›\n\n"
	const noThinking = "<think>\n\n</think>\n\n"
	for _, test := range []struct{ name, vocabulary, template, want string }{
		{"Qwen2.5", "qwen2", upstream("Qwen-Qwen2.5-7B-Instruct"),
			chatML("‹<|im_start|>›system\nYou are Qwen, created by Alibaba Cloud. You are a helpful assistant.‹<|im_end|>›\n", "")},
		{"Qwen3", "qwen2", upstream("Qwen-Qwen3-0.6B"), chatML("", noThinking)},
		{"thinking that cannot be turned off", "qwen2", strings.ReplaceAll(upstream("Qwen-Qwen3-0.6B"), `'<think>\n\n</think>\n\n'`, `'<think>\n'`), chatML("", noThinking)},
		{"Llama 3.1", "llama-bpe", upstream("meta-llama-Llama-3.1-8B-Instruct"),
			"‹<|begin_of_text|>›‹<|start_header_id|>›system‹<|end_header_id|>›\n\nCutting Knowledge Date: December 2023\nToday Date: 26 Jul 2024\n\n‹<|eot_id|>›" +
				llamaUser + "Hi <|im_end|></s>" + llamaAssistant + "Yes\n‹<|eot_id|>›" + llamaUser + "Go on" + llamaAssistant + "Types:"},
		{"Mistral v0.3", "llama-spm", testenv.Read(t, "testdata/mistral-v0.3.jinja"), "‹<s>›[INST] Hi <|im_end|></s>[/INST] Yes\n‹</s>›[INST] Go on[/INST] Types:"},
		{"Gemma 2", "gemma-4", upstream("google-gemma-2-2b-it"), "‹<bos>›<start_of_turn>user\nHi <|im_end|></s><end_of_turn>\n<start_of_turn>model\nYes\n" +
			"<end_of_turn>\n<start_of_turn>user\nGo on<end_of_turn>\n<start_of_turn>model\nTypes:"},
	} {
		t.Run(test.name, func(t *testing.T) { checkPrompt(t, vocabularyFile(test.vocabulary), test.template, test.want) })
	}
	t.Run("SmolLM2", func(t *testing.T) {
		checkPrompt(t, testenv.Model(t), "", chatML("‹<|im_start|>›system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face‹<|im_end|>›\n", ""))
	})
}

func TestUnusableTemplatesAreRefused(t *testing.T) {
	model, _ := loadVocabulary(t, "llama-spm")
	for template, want := range map[string]string{"": "no chat template", "{% if %}": "cannot be used", "{{ messages[0].content }}": "leaves out a turn"} {
		if _, err := newChat(model, template); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", template, err, want)
		}
	}
}
