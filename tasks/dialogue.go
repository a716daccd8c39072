package tasks

import (
	"slices"
	"unicode/utf8"

	"chatie-local/engine"
)

// Path is one way through a sentence's tree of conversations, from the root to a leaf.
type Path struct {
	// Turns are the user's and the assistant's by turns, and end with the assistant's.
	Turns []string
	// Answers are the ranges of the last turn, in code points, that the model is to learn to write.
	Answers [][2]int
}

// dialogue is a Conversation that keeps the shape of the tree, as the engine's branches do.
type dialogue struct {
	Path
	leaves *[]Path
	// unsaved says that no leaf holds the branch's last answer yet.
	unsaved bool
}

// writeDown holds a conversation that starts with opening, and returns its leaves.
func writeDown(opening string, talk func(engine.Conversation) error) (leaves []Path) {
	root := &dialogue{Path: Path{Turns: []string{opening}}, leaves: &leaves}
	_ = talk(root) // Only a model's answers can fail.
	root.end()
	return leaves
}

func (d *dialogue) end() {
	if d.unsaved {
		*d.leaves = append(*d.leaves, d.Path)
	}
}

func (d *dialogue) Say(text string) { d.Turns[len(d.Turns)-1] += text }

func (d *dialogue) EndTurn() { d.Turns = append(d.Turns, "") }

// Ask serves a question that has no right answer to teach.
func (d *dialogue) Ask(question engine.Question) (*engine.Answer, error) {
	return engine.ParseAnswer("", question.Shape), nil
}

func (d *dialogue) Fork(count int, talk func(int, engine.Conversation) error) error {
	for i := range count {
		branch, saved := &dialogue{Path: Path{slices.Clone(d.Turns), slices.Clone(d.Answers)}, leaves: d.leaves}, len(*d.leaves)
		if err := talk(i, branch); err != nil {
			return err
		}
		branch.end()
		d.unsaved = d.unsaved && len(*d.leaves) == saved
	}
	return nil
}

// teach adds a line whose answer is to be learnt.
func (d *dialogue) teach(question engine.Question, right string) {
	start := utf8.RuneCountInString(d.Turns[len(d.Turns)-1])
	line := question.Line(right)
	d.Say(line)
	d.Answers = append(d.Answers, [2]int{start + utf8.RuneCountInString(question.Text), start + utf8.RuneCountInString(line)})
	d.unsaved = true
}
