package training_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ardanlabs/jinja"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/llama"
	"chatie-local/internal/scripted"
	"chatie-local/internal/shadow"
	"chatie-local/internal/testenv"
	"chatie-local/internal/training"
	"chatie-local/models"
	"chatie-local/record"
)

// pupil has learnt its rows by heart: after exactly the tokens of a row, it knows the next token of an answer, and otherwise nothing.
type pupil struct {
	chat     *engine.Chat
	template string
	next     map[string]int32
	// unseen are the conversations that the engine fed and no row holds.
	unseen []string
	asked  int
}

// render writes a row as the trainer does: the template up to the assistant's turn, then the last message as it is.
func (p *pupil) render(row training.Row) (opening string, answer []rune) {
	var messages []any
	for _, message := range row.Messages[:len(row.Messages)-1] {
		messages = append(messages, map[string]any{"role": message.Role, "content": message.Content})
	}
	opening = must(must(jinja.Compile(p.template)).Render(map[string]any{
		"messages": messages, "add_generation_prompt": true, "bos_token": "<|begin_of_text|>", "date_string": "26 Jul 2024",
	}))
	return opening, []rune(row.Messages[len(row.Messages)-1].Content)
}

var controlToken = regexp.MustCompile(`<\|\w+\|>`)

// tokenize takes all the text between two control tokens at once.
func (p *pupil) tokenize(text string) (tokens []int32) {
	marks, controls := slices.Concat(p.chat.Opening, p.chat.ToAssistant), controlToken.FindAllString(text, -1)
	for i, plain := range controlToken.Split(text, -1) {
		if tokens = append(tokens, must(p.chat.Vocabulary.Encode(plain))...); i < len(controls) {
			tokens = append(tokens, marks[slices.IndexFunc(marks, func(m engine.Mark) bool { return m.Text == controls[i] })].Token)
		}
	}
	return tokens
}

func (p *pupil) learn(t *testing.T, row training.Row) {
	t.Helper()
	opening, last := p.render(row)
	whole := p.tokenize(opening + string(last))
	for _, answer := range row.Answers {
		before, through := p.tokenize(opening+string(last[:answer[0]])), p.tokenize(opening+string(last[:answer[1]]))
		if !slices.Equal(before, whole[:len(before)]) || !slices.Equal(through, whole[:len(through)]) {
			t.Errorf("a token crosses the edge of an answer in %s", marked(row))
		}
		for at := len(before); at < len(through); at++ {
			p.next[fmt.Sprint(whole[:at])] = whole[at]
		}
	}
}

func (p *pupil) answer(history []int32, logits []float32) {
	p.asked++
	if token, known := p.next[fmt.Sprint(history)]; known {
		logits[token] = 60
		return
	}
	var pieces []string
	for _, token := range history[len(history)-30:] {
		pieces = append(pieces, p.chat.Vocabulary.Piece(token))
	}
	p.unseen = append(p.unseen, strings.Join(pieces, "|"))
}

func outline(items record.Items, task record.Task) (lines []string) {
	for _, e := range items.Entities {
		if task == record.NER || task == record.KG {
			lines = append(lines, fmt.Sprint(e.Text, e.Type, e.Attributes))
		}
	}
	for _, r := range items.Relations {
		if task == record.RE || task == record.KG {
			lines = append(lines, fmt.Sprint(r.Subject.Text, r.Predicate, r.Object.Text, r.Qualifiers["site"].Text, r.Attributes))
		}
	}
	for _, e := range items.Events {
		for _, argument := range e.Arguments {
			if task == record.EE {
				lines = append(lines, fmt.Sprint(e.Type, e.Trigger.Text, argument.Role, argument.Text))
			}
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func TestTrainingAndInferenceSeeTheSameTokens(t *testing.T) {
	for vocabulary, template := range map[string]string{"qwen2": "Qwen-Qwen2.5-7B-Instruct", "llama-bpe": "meta-llama-Llama-3.1-8B-Instruct"} {
		t.Run(vocabulary, func(t *testing.T) {
			checkTokens(t, testenv.Source("models/ggml-vocab-"+vocabulary+".gguf"), testenv.Read(t, testenv.Source("models/templates/"+template+".jinja")))
		})
	}
	t.Run("SmolLM2", func(t *testing.T) {
		model := must(llama.LoadVocabulary(testenv.Model(t)))
		defer model.Close()
		checkTokens(t, testenv.Model(t), model.ChatTemplate())
	})
}

func checkTokens(t *testing.T, path, template string) {
	t.Helper()
	chat, closeChat, err := models.OpenChat(path, template)
	if err != nil {
		t.Fatal(err)
	}
	defer closeChat()
	limits := scripted.Limits
	limits.ThinTokens = 0 // A draft is a guess, and need be in no row.
	for _, task := range []record.Task{record.NER, record.RE, record.EE, record.KG} {
		folder := prepare(t, chatie.Request{Task: task, Schema: office}, office.Examples, noValidation)
		p := &pupil{chat: chat, template: template, next: map[string]int32{}}
		for _, row := range folder.train {
			p.learn(t, row)
		}
		running := engine.New(shadow.New(scripted.NewBlank(chat.Vocabulary.Size(), limits), p.answer), limits)
		extractor := chatie.New(chatie.Model{Context: limits.MaxLength, Chat: chat, Runner: running, Tuning: folder.tuning, Close: running.Close})
		for _, gold := range office.Examples {
			got, want := outline(must(extractor.Extract(t.Context(), gold.Text, chatie.Request{})).Items, task), outline(gold.Items, task)
			if !slices.Equal(got, want) {
				t.Errorf("%s:\ngot  %q\nwant %q", task, got, want)
			}
		}
		if err := extractor.Close(); err != nil || len(p.unseen) > 0 || p.asked == 0 {
			t.Errorf("%s: %v; of %d conversations, no row holds %d: %q", task, err, p.asked, len(p.unseen), p.unseen[:min(3, len(p.unseen))])
		}
	}
}
