// Package tasks asks ChatIE's questions. Stage I asks which labels occur in a sentence, Stage II asks for
// the values of each, and one more question checks each value. Answers become candidates with confidences.
package tasks

import (
	"fmt"
	"slices"

	"chatie-local/engine"
	"chatie-local/record"
	"chatie-local/schema"
)

// Revision changes whenever the prompts or the scoring do, which outdates cached fits and journals.
const Revision = 1

// task is all that is particular to one kind of extraction.
type task struct {
	// kinds are the lists that its results have, the main one last.
	kinds []kind
	// usesContext shows a sentence those before it.
	usesContext bool
	// instruct explains the labels and the lines of an answer.
	instruct func(p *part) []string
	// propose asks Stages I and II and the checks, and adds candidates to the sentence.
	propose func(s *sentence, c engine.Conversation) error
}

var tasks = map[record.Task]task{record.NER: ner, record.RE: re, record.EE: ee, record.KG: kg}

// Strategy is a way of asking.
type Strategy string

// ChatIE is the two-stage conversation. The others take one turn: with the schema and examples (Single), the
// schema and two examples (FewShot), the schema alone (SchemaOnly), or only the answer's form (Naive).
const (
	ChatIE     Strategy = "chatie"
	Single     Strategy = "single"
	FewShot    Strategy = "few-shot"
	SchemaOnly Strategy = "schema"
	Naive      Strategy = "naive"
)

// Strategies lists them all, the default first.
var Strategies = []Strategy{ChatIE, Single, Naive, SchemaOnly, FewShot}

// Settings say what to look for and how to ask. Wording and what follows it are optional.
type Settings struct {
	Task       record.Task
	Schema     *schema.Schema
	Strategy   Strategy
	Constraint engine.Constraint
	// Language is "en" or "zh".
	Language string
	// Wording picks one of the Wordings of the questions, from 0.
	Wording int
	// Examples are the user's labelled records, already checked against the schema.
	Examples []record.Record
	// Unfitted shows the examples but fits nothing on them.
	Unfitted bool
	// MinConfidence, when set, replaces the default or fitted threshold.
	MinConfidence *float64
	// Tuning is set for a tuned model, whose Schema it fixes. Wanted, if set, is the share of that schema to report.
	Tuning *Tuning        `json:",omitempty"`
	Wanted *schema.Schema `json:",omitempty"`
}

// Check refuses a setting that does not exist.
func (s Settings) Check() error {
	constraints := []engine.Constraint{engine.Matcher, engine.GBNF, engine.None}
	switch _, known := tasks[s.Task]; {
	case !known:
		return fmt.Errorf("there is no task %q; choose ner, re, ee or kg", s.Task)
	case !slices.Contains(Strategies, s.Strategy):
		return fmt.Errorf("there is no strategy %q; choose from %v", s.Strategy, Strategies)
	case !slices.Contains(constraints, s.Constraint):
		return fmt.Errorf("there is no constraint %q; choose from %v", s.Constraint, constraints)
	case languages[s.Language] == nil:
		return fmt.Errorf("there are no prompts in the language %q; choose en or zh", s.Language)
	case s.Wording < 0 || s.Wording >= Wordings:
		return fmt.Errorf("there are only %d wordings", Wordings)
	case s.MinConfidence != nil && !(*s.MinConfidence >= 0 && *s.MinConfidence <= 1):
		return fmt.Errorf("a minimum confidence is from 0 to 1, not %v", *s.MinConfidence)
	}
	return s.Schema.Supports(s.Task)
}
