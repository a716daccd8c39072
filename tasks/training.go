package tasks

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/record"
)

// Teacher writes the conversations to tune a model on. It runs the code that asks the questions, given the right answers.
type Teacher struct {
	part *part
	// Floor is the confidence under which a model's item is taken for neither right nor wrong.
	Floor float64
	// KnowsAssertions says that the records mark denials and the like, so that an item with no mark is a plain fact.
	KnowsAssertions bool
}

// NewTeacher teaches the prompt of a tuning.
func NewTeacher(t *Tuning) (*Teacher, error) {
	labels, err := t.Labels()
	if err != nil {
		return nil, err
	}
	settings := Settings{Task: t.Task, Schema: labels, Strategy: ChatIE, Constraint: engine.Matcher, Language: t.Language, Wording: t.Wording, Tuning: t}
	if err := settings.Check(); err != nil {
		return nil, err
	}
	return &Teacher{part: newPlan(settings).newPart(labels)}, nil
}

// Taught is what one sentence teaches.
type Taught struct {
	Text  string
	Paths []Path
	// Empty says that the sentence holds nothing.
	Empty bool
	// Flaw, if set, is why the sentence has no Paths.
	Flaw Flaw
}

// Teach yields the reviewed sentences of a record that has been checked against the schema, and counts in lost the labels that
// cannot be taught. Sentences for which hidden is true are not even shown as context. Random picks the wrong turns to teach.
func (t *Teacher) Teach(example *record.Record, hidden func(sentence string) bool, random *rand.Rand, lost map[Flaw]int) iter.Seq[Taught] {
	return func(yield func(Taught) bool) {
		var passages [][]*sentence
		for passage := range t.part.group(without(reviewedWindows(example), hidden)) {
			passages = append(passages, t.part.newSentences(passage))
		}
		flaws := t.assign(example, slices.Concat(passages...), lost)
		for _, passage := range passages {
			for i, s := range passage {
				taught := Taught{Text: s.windows[0].Text, Flaw: flaws[s]}
				if taught.Flaw == "" {
					taught.Paths = t.paths(passage[:i+1], random)
					taught.Empty = !slices.ContainsFunc(s.task.kinds, func(k kind) bool { return len(s.gold.of(k)) > 0 })
				}
				if !yield(taught) {
					return
				}
			}
		}
	}
}

func without(windows iter.Seq[document.Window], hidden func(string) bool) iter.Seq[document.Window] {
	return func(yield func(document.Window) bool) {
		afterGap := false
		for window := range windows {
			window.StartsParagraph = window.StartsParagraph || afterGap
			if afterGap = hidden(window.Text); !afterGap && !yield(window) {
				return
			}
		}
	}
}

// paths are those of a passage's last sentence.
func (t *Teacher) paths(passage []*sentence, random *rand.Rand) []Path {
	last := passage[len(passage)-1]
	last.lesson = &lesson{turn: -1, stage: stageTwoLine, drill: &drill{t, last, random}}
	last.gold.has[entity] = true // Stage I is always on the path, even where it teaches nothing.
	return writeDown(t.part.opening(), func(c engine.Conversation) error {
		return t.part.alongTrunk(c, passage, func(s *sentence, c engine.Conversation) error {
			if s != last {
				return nil
			}
			return s.talk(c)
		})
	})
}

// drill is what a lesson needs to train a model, which unlike an example must also meet its own mistakes.
type drill struct {
	*Teacher
	s *sentence
	// random is nil in a specimen, which takes no wrong turns.
	random *rand.Rand
}

// answer teaches a line if the gold decides it.
func (d *drill) answer(c engine.Conversation, question engine.Question, right string) *engine.Answer {
	s := d.s
	if question.Text == s.words.triples+":" && s.Task == record.KG && !s.gold.complete[relation] {
		right = ""
	}
	if right != "" {
		c.(*dialogue).teach(question, right) // A drill has no other conversation.
	}
	return engine.ParseAnswer(right, question.Shape)
}

// knowsEntities is true if they were labelled, or if every end of the sentence's triples has a type.
func (d *drill) knowsEntities() bool {
	gold := d.s.gold
	return gold.complete[entity] || len(gold.of(entity)) > 0 && !gold.untyped
}

// stageTwoLabels are the labels to ask about, given the right ones.
func (d *drill) stageTwoLabels(k kind, right []string) []string {
	s := d.s
	if k == entity && !d.knowsEntities() {
		return nil
	}
	if s.gold.complete[k] && d.sometimes(absentLabelOdds) {
		return append(right, pick(d.random, s.absentLabels(k))...)
	}
	return right
}

// endType is the right answer for the type of a relation's subject or object. Only a drill teaches it.
func (s *sentence) endType(place grammar.Place) string {
	for _, l := range s.gold.of(entity) {
		if s.lesson.drill != nil && l.places[0] == place {
			return grammar.Quote(l.name)
		}
	}
	return ""
}

// specimen holds every kind of line that the schema can lead to.
func (t *Teacher) specimen() (conversations [][]string) {
	p, attributes := t.part, record.Attributes{}
	questions := map[string]int{}
	for _, attribute := range p.schema.Attributes {
		attributes[attribute.Name] = attribute.Options[0].Name
		for _, name := range attribute.AppliesTo {
			questions[name]++
		}
	}
	for _, r := range p.schema.Relations {
		questions[r.Name] += len(r.Qualifiers)
	}
	richest := func(k kind) string {
		return slices.MaxFunc(append(slices.Clone(p.names[k]), "knows"), func(a, b string) int { return questions[a] - questions[b] })
	}
	ada, bo := record.Mention{Text: "Ada", Type: richest(entity)}, record.Mention{Text: "Bo", Type: richest(entity)}
	meeting := record.Event{Type: richest(event), Trigger: &record.Mention{Text: "met"}, Attributes: attributes}
	if roles := p.roles[meeting.Type]; len(roles) > 0 {
		meeting.Arguments = []record.Argument{{Role: roles[0], Mention: bo}}
	}
	passage := p.newSentences(Passage{{Text: "It rained."}, {Text: "Ada met Bo and Ada left."}})
	passage[1].place(&record.Record{Items: record.Items{
		Entities:  []record.Entity{{Mention: ada, Attributes: attributes}},
		Relations: []record.Relation{{Subject: ada, Predicate: richest(relation), Object: bo, Attributes: attributes}},
		Events:    []record.Event{meeting},
	}})
	if !p.task.usesContext {
		passage = passage[1:]
	}
	for _, path := range t.paths(passage, nil) {
		path.Turns[0] = strings.TrimPrefix(path.Turns[0], p.Tuning.Instructions)
		conversations = append(conversations, path.Turns)
	}
	return conversations
}
