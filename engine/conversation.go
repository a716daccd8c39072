// Package engine runs many forked conversations with one model, in shared batches.
//
// Each branch of a conversation is a goroutine. The engine steps only when all of them are waiting,
// and fills each batch in the order of the conversation tree, so results do not depend on timing.
package engine

import (
	"context"
	"errors"
	"iter"

	"chatie-local/grammar"
)

// Conversation is one line of talk with the model. It serves one goroutine.
type Conversation interface {
	// Say adds plain text to the current turn. Nothing is computed until an answer depends on it.
	Say(text string)
	// EndTurn passes the word from the user to the assistant, or back.
	EndTurn()
	// Ask has the assistant complete a line.
	Ask(question Question) (*Answer, error)
	// Fork runs count branches from this point, side by side, and waits for them. They do not see one
	// another, and the conversation afterwards sees none of them.
	Fork(count int, talk func(index int, branch Conversation) error) error
}

// Question is the start of a line, which the model completes with JSON.
type Question struct {
	// Text may be empty, when the answer is the whole line.
	Text       string
	Shape      grammar.Shape
	Constraint Constraint
	// Lenience keeps a list going while stopping is less than 1+Lenience times as likely as another item.
	Lenience float64
	// WantsSketch asks for Answer.Sketch.
	WantsSketch bool
}

// lead is the space before the answer, which belongs to the answer's first token.
func (q Question) lead() string {
	if q.Text == "" {
		return ""
	}
	return " "
}

// Line is the question with a given answer, as an example shows it.
func (q Question) Line(answer string) string { return q.Text + q.lead() + answer + "\n" }

// Grammar is all that the model writes: tokenizers join a line's end to the JSON before it.
func (q Question) Grammar() grammar.Shape { return grammar.Between(q.lead(), q.Shape, "\n") }

// Constraint says what holds an answer to its shape.
type Constraint string

// Matcher, which the empty Constraint also means, and GBNF allow the same tokens.
const (
	Matcher Constraint = "matcher"
	GBNF    Constraint = "gbnf"
	None    Constraint = "none"
)

// Job is one conversation.
type Job struct {
	// Prefix is what the conversation starts with. Jobs with the same pointer share its cells.
	Prefix *Prompt
	// Talk must wait for nothing but its conversation, since every other job waits for it.
	Talk func(Conversation)
}

// Pause is a job that does nothing. It tells a Runner that the next job may be long in coming.
var Pause = Job{}

// Runner runs jobs to their end. It starts them in order, and none after it fails or ctx ends.
type Runner interface {
	Run(ctx context.Context, jobs iter.Seq[Job]) (Stats, error)
}

// ErrTooLong is the error of a question that does not fit in the model's context. Other branches go on.
var ErrTooLong = errors.New("the conversation does not fit in the model's context")

// ErrUnwritable is the error of an answer that needs a character which the model has no token for. Other branches go on.
var ErrUnwritable = errors.New("the model's vocabulary cannot spell a character of the text")

// ErrClosed is the error of a run on an engine that is closed.
var ErrClosed = errors.New("the model is closed")
