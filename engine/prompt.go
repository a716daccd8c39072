package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"chatie-local/grammar"
)

// Chat is how a model's conversations are written.
type Chat struct {
	Vocabulary *grammar.Vocabulary
	// Opening leads up to the user's first words. The others pass the word.
	Opening, ToAssistant, ToUser Markup
}

// Markup is what a chat template writes between turns: the only source of control tokens.
type Markup []Mark

// Mark is plain text, or a control token and its spelling.
type Mark struct {
	Text    string
	Control bool
	Token   int32
}

// Prompt is a conversation so far. It only ever grows, because templates rewrite earlier turns when rendered again.
type Prompt struct {
	chat   *Chat
	tokens []int32
	// text follows tokens. It waits to be tokenized with whatever comes next.
	text           string
	assistantsTurn bool
	err            error
}

// Prefix writes turns, the first of them the user's, and leaves the last one open.
func (c *Chat) Prefix(turns ...string) (*Prompt, error) {
	p := &Prompt{chat: c}
	p.mark(c.Opening)
	for i, turn := range turns {
		if i > 0 {
			p.EndTurn()
		}
		p.Say(turn)
	}
	p.Settle()
	return p, p.err
}

// Say adds plain text to the current turn.
func (p *Prompt) Say(text string) { p.text += text }

// EndTurn passes the word to the other speaker.
func (p *Prompt) EndTurn() {
	if p.assistantsTurn = !p.assistantsTurn; p.assistantsTurn {
		p.mark(p.chat.ToAssistant)
	} else {
		p.mark(p.chat.ToUser)
	}
}

func (p *Prompt) mark(markup Markup) {
	for _, mark := range markup {
		if mark.Control {
			p.tokenize(len(p.text))
			p.tokens = append(p.tokens, mark.Token)
		} else {
			p.Say(mark.Text)
		}
	}
}

func (p *Prompt) tokenize(length int) {
	tokens, err := p.chat.Vocabulary.Encode(p.text[:length])
	p.tokens, p.text, p.err = append(p.tokens, tokens...), p.text[length:], cmp.Or(p.err, err)
}

// Settle tokenizes what has been said, but for a last space, which belongs to the next word.
func (p *Prompt) Settle() { p.tokenize(len(strings.TrimSuffix(p.text, " "))) }

// Pose ends the prompt with a question, ready for the model's tokens.
func (p *Prompt) Pose(question Question) error {
	p.Say(question.Text)
	p.tokenize(len(p.text))
	return p.err
}

// Append adds a token of the model's answer.
func (p *Prompt) Append(token int32) { p.tokens = append(p.tokens, token) }

// Tokens are those since the prompt's start, or since Continue made it. They must not be changed.
func (p *Prompt) Tokens() []int32 { return p.tokens }

func (p *Prompt) equal(other *Prompt) bool {
	return p.chat == other.chat && p.text == other.text && p.assistantsTurn == other.assistantsTurn && errors.Is(p.err, other.err) &&
		slices.Equal(p.tokens, other.tokens)
}

// Continue starts what follows a settled prompt.
func (p *Prompt) Continue() Prompt {
	next := *p
	next.tokens = nil
	return next
}
