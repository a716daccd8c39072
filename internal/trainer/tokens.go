package trainer

import (
	"errors"
	"slices"

	"chatie-local/engine"
	"chatie-local/internal/training"
)

var errBadRow = errors.New("it is not a conversation with answers in its last message")

// tokenizer spells rows with the engine's own Prompt, so training reads the tokens that extraction feeds.
type tokenizer struct {
	chat *engine.Chat
	// start is the prompt of the last row up to its first answer, which the next row usually shares.
	start      *engine.Prompt
	startTurns []string
}

// path returns a row's tokens, and which of them the model writes itself.
func (t *tokenizer) path(row training.Row) (tokens []int32, written []bool, err error) {
	if len(row.Messages) == 0 || len(row.Messages)%2 != 0 || len(row.Answers) == 0 {
		return nil, nil, errBadRow
	}
	var turns []string
	for i, message := range row.Messages {
		if message.Role != []string{"user", "assistant"}[i%2] {
			return nil, nil, errBadRow
		}
		turns = append(turns, message.Content)
	}
	last, done := []rune(turns[len(turns)-1]), 0
	for i, answer := range row.Answers {
		if answer[0] < done || answer[1] <= answer[0] || answer[1] > len(last) {
			return nil, nil, errBadRow
		}
		var asked []int32
		if question := string(last[done:answer[0]]); i == 0 {
			asked, err = t.opening(append(turns[:len(turns)-1], question))
		} else {
			asked, err = t.chat.Vocabulary.Encode(question)
		}
		if err != nil {
			return nil, nil, err
		}
		answered, err := t.chat.Vocabulary.Encode(string(last[answer[0]:answer[1]]))
		if err != nil {
			return nil, nil, err
		}
		tokens = slices.Concat(tokens, asked, answered)
		written = slices.Concat(written, make([]bool, len(asked)), slices.Repeat([]bool{true}, len(answered)))
		done = answer[1]
	}
	return tokens, written, nil
}

func (t *tokenizer) opening(turns []string) ([]int32, error) {
	if !slices.Equal(turns, t.startTurns) {
		prompt, err := t.chat.Prefix(turns...)
		if err == nil {
			err = prompt.Pose(engine.Question{})
		}
		if err != nil {
			return nil, err
		}
		t.start, t.startTurns = prompt, turns
	}
	return t.start.Tokens(), nil
}
