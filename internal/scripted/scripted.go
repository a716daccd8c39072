// Package scripted makes a model write given answers, for tests and benchmarks. The engine and the
// grammar do all their usual work: only the logits are changed.
package scripted

import (
	"bytes"
	"slices"
	"strings"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/internal/shadow"
)

// Script says how the assistant would like its current line to go on, given the user's last turn. It may name several ways.
type Script func(turn, line string) []string

// Follow makes a back end prefer the longest token that keeps to the script.
func Follow(inner engine.Backend, chat *engine.Chat, script Script) engine.Backend {
	return shadow.New(inner, func(history []int32, row []float32) {
		for _, wanted := range script(Locate(chat, history)) {
			for rank, token := range chat.Vocabulary.Prefixes(wanted) {
				row[token] = float32(40 + 12*rank)
			}
		}
	})
}

// Locate finds, in a conversation's tokens, the user's last turn and the assistant's unfinished line.
func Locate(chat *engine.Chat, history []int32) (turn, line string) {
	toAssistant, toUser := spell(chat.ToAssistant), spell(chat.ToUser)
	// Go back by doubling, so that the cost does not grow with the prefix.
	for length := 256; ; length *= 2 {
		var text []byte
		for _, token := range history[max(0, len(history)-length):] {
			if piece := chat.Vocabulary.Piece(token); piece != "" {
				text = append(text, piece...)
			} else {
				text = append(text, controlMark...)
			}
		}
		end := max(0, bytes.LastIndex(text, toAssistant))
		if start := bytes.LastIndex(text[:end], toUser); start >= 0 || length >= len(history) {
			answer := bytes.TrimPrefix(text[end:], toAssistant)
			return string(bytes.TrimPrefix(text[max(0, start):end], toUser)), string(answer[bytes.LastIndexByte(answer, '\n')+1:])
		}
	}
}

const controlMark = "\xff"

func spell(markup engine.Markup) (text []byte) {
	for _, mark := range markup {
		if mark.Control {
			mark.Text = controlMark
		}
		text = append(text, mark.Text...)
	}
	return text
}

// Complete is the rest of the first of the lines that starts as given. With no such line, the answer is that there is nothing.
func Complete(lines []string, start string) []string {
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, start) }); i >= 0 {
		return []string{lines[i][len(start):]}
	}
	var rests []string
	written := start[strings.LastIndexByte(start, ':')+1:]
	for _, nothing := range []string{" []\n", " \"none\"\n", " \"unrelated\"\n"} {
		if rest, ok := strings.CutPrefix(nothing, written); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

// Sentence is the text that a turn asks about: its last line, less the word that introduces it.
func Sentence(turn string) string {
	_, sentence, _ := strings.Cut(turn[strings.LastIndexByte(turn, '\n')+1:], ": ")
	return sentence
}

// BySentence follows the lines given for each sentence.
func BySentence(lines map[string][]string) Script {
	return func(turn, line string) []string { return Complete(lines[Sentence(turn)], line) }
}

// NewChat has a token for each byte, for the punctuation that real vocabularies join, and for each of the words.
func NewChat(words ...string) *engine.Chat {
	pieces := append([]string{"", "", ` ["`, ` "`, `","`, `"]`, `"],["`, ` [`}, words...)
	for b := range 256 {
		pieces = append(pieces, string([]byte{byte(b)}))
	}
	var vocabulary *grammar.Vocabulary
	vocabulary = grammar.NewVocabulary(pieces, func(text string) (tokens []int32, _ error) {
		for text != "" {
			prefixes := vocabulary.Prefixes(text)
			longest := prefixes[len(prefixes)-1]
			tokens, text = append(tokens, longest), text[len(pieces[longest]):]
		}
		return tokens, nil
	})
	turn := func(token int32, speaker string) engine.Markup {
		return engine.Markup{{Control: true, Token: token}, {Text: speaker + "\n"}}
	}
	return &engine.Chat{Vocabulary: vocabulary, Opening: turn(0, "user"), ToUser: turn(0, "user"), ToAssistant: turn(1, "assistant")}
}

// Limits leave room for prompts of single bytes.
var Limits = engine.Limits{Sequences: 256, Cells: 32768, MaxLength: 32768, StepTokens: 2048, ThinTokens: 16}

// NewEngine runs a script on a blank back end.
func NewEngine(chat *engine.Chat, limits engine.Limits, script Script) (*engine.Engine, *Blank) {
	blank := NewBlank(chat.Vocabulary.Size(), limits)
	return engine.New(Follow(blank, chat, script), limits), blank
}
