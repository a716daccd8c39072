package models

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/ardanlabs/jinja"

	"chatie-local/engine"
	"chatie-local/internal/llama"
)

// A template is rendered once, around these stand-ins, so that no user's text ever passes through it.
var standIns = []string{"QUESTIONONE", "ANSWERONE", "QUESTIONTWO"}

// OpenChat reads a GGUF's tokenizer but not its weights. An empty template means the file's own.
// The chat can be used until the returned function is called.
func OpenChat(path, template string) (*engine.Chat, func(), error) {
	model, err := llama.LoadVocabulary(path)
	if err != nil {
		return nil, nil, err
	}
	chat, err := newChat(model, cmp.Or(template, model.ChatTemplate()))
	if err != nil {
		model.Close()
		return nil, nil, err
	}
	return chat, model.Close, nil
}

// newChat learns from a model's Jinja template what goes before and between turns.
func newChat(model *llama.Model, template string) (*engine.Chat, error) {
	if template == "" {
		return nil, errors.New("it has no chat template; use the model's instruction-tuned (\"Instruct\") version")
	}
	tokens, err := newTokenizer(model)
	if err != nil {
		return nil, err
	}
	begin, end, needsBegin := model.Edges()
	parts, err := renderAround(template, tokens.controlText(begin), tokens.controlText(end))
	if err != nil {
		return nil, fmt.Errorf("its chat template cannot be used; try another build of the model: %w", err)
	}
	opening, beforePastAnswer, toUser, toAssistant := parts[0], parts[1], parts[2], parts[3]
	if needsBegin && !strings.HasPrefix(opening, tokens.controlText(begin)) {
		opening = tokens.controlText(begin) + opening
	}
	// Some templates leave the start of an answer, such as Mistral's space, to the model.
	if strings.HasPrefix(beforePastAnswer, toAssistant) {
		toAssistant = beforePastAnswer
	}
	if strings.Count(toAssistant, "<think>") > strings.Count(toAssistant, "</think>") {
		toAssistant += "\n</think>\n\n"
	}
	return &engine.Chat{
		Vocabulary: tokens.vocabulary(),
		Opening:    tokens.markup(opening), ToAssistant: tokens.markup(toAssistant), ToUser: tokens.markup(toUser),
	}, nil
}

// renderAround returns the text before, between and after the stand-ins. There is no system turn,
// because Gemma 2 refuses one and Mistral moves it to the last question.
func renderAround(template, begin, end string) ([]string, error) {
	compiled, err := jinja.Compile(template)
	if err != nil {
		return nil, err
	}
	var messages []any
	for i, role := range []string{"user", "assistant", "user"} {
		messages = append(messages, map[string]any{"role": role, "content": standIns[i]})
	}
	rest, err := compiled.Render(map[string]any{
		"messages": messages, "add_generation_prompt": true, "enable_thinking": false,
		"bos_token": begin, "eos_token": end,
		"date_string": "26 Jul 2024", // Llama 3.1's own default. Today's date would change results from day to day.
	})
	if err != nil {
		return nil, err
	}
	var parts []string
	for _, standIn := range standIns {
		before, after, found := strings.Cut(rest, standIn)
		if !found {
			return nil, errors.New("it leaves out a turn")
		}
		parts, rest = append(parts, before), after
	}
	return append(parts, rest), nil
}
