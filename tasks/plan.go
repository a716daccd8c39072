package tasks

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/record"
)

// A passage is bounded so that its trunk holds few cells and ids.
const (
	maxPassageSentences = 4
	maxPassageBytes     = 1000
)

// Plan is a task made ready for one model. Once Use has been called, if at all, it is safe for concurrent use.
type Plan struct {
	Settings
	task  task
	words *language
	// parts each ask about a share of the schema. There is one, unless the schema is too large for the model's context.
	parts []*part
	// learns says that there are enough examples to fit on, and pairsEntities that these also teach RE its entities.
	learns, pairsEntities bool
	// shown are the sentences in a prompt, which a fit must leave out.
	shown []string
	// fitted is empty until Use.
	fitted   Fit
	readying sync.Mutex
	ready    bool
}

// Passage is consecutive sentences, each of which is shown those before it.
type Passage []document.Window

// NewPlan writes the prompts for a model whose conversations can have maxLength tokens.
func NewPlan(settings Settings, chat *engine.Chat, maxLength int) (*Plan, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	p := newPlan(settings)
	// The other half of the context is for a passage and its answers.
	if p.Tuning != nil {
		return p, p.useTuning(chat, maxLength/2)
	}
	return p, p.split(p.Schema, chat, maxLength/2)
}

func newPlan(settings Settings) *Plan {
	p := &Plan{Settings: settings, task: tasks[settings.Task], words: languages[settings.Language]}
	if p.Strategy != ChatIE {
		p.task.usesContext, p.task.instruct, p.task.propose = false, (*part).instructOneTurn, (*sentence).proposeInOneTurn
	} else if p.learns = !p.Unfitted && p.Constraint != engine.None && p.countSentences() >= minFitSentences; p.learns {
		p.pairsEntities = p.Task == record.RE && len(p.Schema.EntityTypes) > 0 &&
			!slices.ContainsFunc(p.Examples, func(example record.Record) bool { return example.Entities == nil })
	}
	return p
}

// Passages groups a document's sentences.
func (p *Plan) Passages(d *document.Document) iter.Seq[Passage] { return p.group(d.Windows()) }

func (p *Plan) group(windows iter.Seq[document.Window]) iter.Seq[Passage] {
	return func(yield func(Passage) bool) {
		var passage Passage
		size := 0
		for window := range windows {
			size += len(window.Text)
			if len(passage) > 0 && (!p.task.usesContext || window.StartsParagraph || len(passage) == maxPassageSentences || size > maxPassageBytes) {
				if !yield(passage) {
					return
				}
				passage, size = nil, len(window.Text)
			}
			passage = append(passage, window)
		}
		if len(passage) > 0 {
			yield(passage)
		}
	}
}

// Parts counts the conversations that each passage takes.
func (p *Plan) Parts() int { return len(p.parts) }

// Prompts are the turns that start each part's conversations.
func (p *Plan) Prompts() (prompts [][]string) {
	for _, part := range p.parts {
		prompts = append(prompts, part.turns)
	}
	return prompts
}

// Reading is a passage on its way through the model.
type Reading struct {
	plan    *Plan
	passage Passage
	// sentences is indexed by part, then by position.
	sentences [][]*sentence
}

// Read starts on a passage.
func (p *Plan) Read(passage Passage) *Reading {
	return &Reading{p, passage, make([][]*sentence, len(p.parts))}
}

// Prefix is what a part's conversations start with.
func (r *Reading) Prefix(part int) *engine.Prompt { return r.plan.parts[part].prefix }

// Talk holds one part's conversation. Parts may run side by side.
func (r *Reading) Talk(part int, c engine.Conversation) error {
	r.sentences[part] = r.plan.parts[part].newSentences(r.passage)
	return r.plan.alongTrunk(c, r.sentences[part], (*sentence).talk)
}

// askEach runs passages of the plan's own, and calls done after each.
func (p *Plan) askEach(ctx context.Context, runner engine.Runner, passages [][]*sentence, done func(),
	ask func(*sentence, engine.Conversation) error,
) (engine.Stats, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var jobs []engine.Job
	for _, passage := range passages {
		jobs = append(jobs, engine.Job{Prefix: passage[0].prefix, Talk: func(c engine.Conversation) {
			if err := p.alongTrunk(c, passage, ask); err != nil {
				cancel(err)
			}
			done()
		}})
	}
	stats, err := runner.Run(ctx, slices.Values(jobs))
	return stats, cmp.Or(err, context.Cause(ctx))
}

// alongTrunk shows the model each sentence once, as a turn of its own, and forks after it for its questions.
func (p *Plan) alongTrunk(c engine.Conversation, sentences []*sentence, ask func(*sentence, engine.Conversation) error) error {
	c.Say(" " + sentences[0].windows[0].Text)
	c.EndTurn()
	if len(sentences) == 1 {
		return ask(sentences[0], c)
	}
	return c.Fork(2, func(i int, branch engine.Conversation) error {
		if i == 0 {
			return ask(sentences[0], branch)
		}
		branch.Say(p.words.noted)
		branch.EndTurn()
		branch.Say(p.words.text)
		return p.alongTrunk(branch, sentences[1:], ask)
	})
}

// talk is a sentence's whole conversation.
func (s *sentence) talk(c engine.Conversation) error {
	if err := s.task.propose(s, c); err != nil {
		return err
	}
	s.judgeAll()
	return s.describe(c)
}

// ErrTooLarge marks a schema that cannot be split to fit.
var ErrTooLarge = errors.New("the schema is too large for the model's context")
