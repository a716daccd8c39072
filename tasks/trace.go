package tasks

import (
	"fmt"
	"strings"

	"chatie-local/engine"
)

// Trace is a Conversation that writes down what passes through it. Forks are indented.
type Trace struct {
	engine.Conversation
	indent string
	text   strings.Builder
}

// String is the conversation so far. It holds the document's text.
func (t *Trace) String() string { return t.text.String() }

// Say implements engine.Conversation.
func (t *Trace) Say(text string) {
	fmt.Fprintf(&t.text, "%s> %s\n", t.indent, strings.TrimSpace(text))
	t.Conversation.Say(text)
}

// Ask implements engine.Conversation.
func (t *Trace) Ask(question engine.Question) (*engine.Answer, error) {
	answer, err := t.Conversation.Ask(question)
	if err != nil {
		fmt.Fprintf(&t.text, "%s%s (%v)\n", t.indent, question.Text, err)
		return nil, err
	}
	values := answer.Items()
	if answer.Text() != "" {
		values = []engine.Value{answer.Value}
	}
	fmt.Fprintf(&t.text, "%s%s%s ", t.indent, question.Text, strings.TrimRight(answer.Written, "\n"))
	for _, value := range values {
		fmt.Fprintf(&t.text, " (p %.2f, fit %.2f)", value.Entry()*value.Probability(), value.Fit())
	}
	t.text.WriteString("\n")
	return answer, nil
}

// Fork implements engine.Conversation.
func (t *Trace) Fork(count int, talk func(int, engine.Conversation) error) error {
	branches := make([]Trace, count)
	err := t.Conversation.Fork(count, func(i int, branch engine.Conversation) error {
		branches[i].Conversation, branches[i].indent = branch, t.indent+"    "
		return talk(i, &branches[i])
	})
	for i := range branches {
		t.text.WriteString(branches[i].String())
	}
	return err
}
