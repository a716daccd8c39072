package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/oracle"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

// The forms that a work's text is given in.
const (
	manyShort   = "many"
	oneLong     = "long"
	oneSentence = "single"
)

// work is a request and labelled text for it.
type work struct {
	name string
	// request is unfitted by default: a fit reads logits, which no server gives, and would change the questions.
	request  chatie.Request
	settings tasks.Settings
	gold     []record.Record
	// examples are the ones that the peers are shown: those in our own prompt, made up to eight.
	examples []record.Record
	// prefixTokens is the length of our prompt, and lines are the answers to replay.
	prefixTokens int
	lines        map[string][]string
}

func (b *bench) newWork(name string) (w *work, err error) {
	task, folder, fromFiles := strings.Cut(name, ":")
	w = &work{name: name, request: chatie.Request{Task: record.Task(strings.TrimSuffix(task, "-48")), Unfitted: !b.fit}}
	if fromFiles {
		w.name, err = task+":"+filepath.Base(folder), w.load(folder)
	} else {
		err = w.generate(strings.HasSuffix(task, "-48"), b.sentences)
	}
	if err != nil {
		return nil, err
	}
	if fromFiles && b.replay { // With the answers given, it does no harm to time the examples too.
		w.gold = append(w.gold, w.request.Examples...)
	}
	w.gold = w.gold[:min(len(w.gold), b.sentences)]
	w.request.Language = document.Language(w.gold[0].Text)
	if w.settings, err = w.request.Settings(); err != nil {
		return nil, err
	}
	plan, err := tasks.NewPlan(w.settings, b.chat(), b.model.Limits.MaxLength)
	if err != nil {
		return nil, err
	}
	prefix, err := b.chat().Prefix(plan.Prompts()[0]...)
	if err != nil {
		return nil, err
	}
	w.prefixTokens = len(prefix.Tokens())
	w.pickExamples(strings.Join(plan.Prompts()[0], "\n") + "\n")
	if b.replay {
		w.lines, err = oracle.Lines(w.request, b.chat(), b.model.Limits.MaxLength, slices.Concat(w.gold, w.examples, w.in(oneLong))...)
	}
	return w, err
}

func (w *work) load(source string) (err error) {
	folder, ontology, picked := strings.Cut(source, "#")
	labels := filepath.Join(folder, "labels.json")
	if picked {
		labels += "#" + ontology
	}
	if w.request.Schema, err = schema.Load(labels); err != nil {
		return err
	}
	for name, into := range map[string]*[]record.Record{"train.jsonl": &w.request.Examples, "dev.jsonl": &w.gold} {
		if *into, err = record.ReadFile(filepath.Join(folder, name)); err != nil {
			return err
		}
		if *into = slices.DeleteFunc(*into, func(r record.Record) bool { return !strings.HasPrefix(r.ID, ontology) }); len(*into) == 0 {
			return fmt.Errorf("%s has no records for %s", name, source)
		}
	}
	return nil
}

func (w *work) pickExamples(prompt string) {
	const count = 8
	var others []record.Record
	for _, example := range w.settings.Examples {
		if strings.Contains(prompt, ": "+example.Text+"\n") {
			w.examples = append(w.examples, example)
		} else {
			others = append(others, example)
		}
	}
	w.examples = append(w.examples, others[:min(len(others), max(0, count-len(w.examples)))]...)
}

// in gives the gold in a form. One sentence is asked several times over, each after the last is answered.
func (w *work) in(form string) []record.Record {
	switch form {
	case oneSentence:
		return w.gold[:min(len(w.gold), 6)]
	case oneLong:
		long, texts := record.Record{ID: "long"}, []string{}
		for _, r := range w.gold {
			texts = append(texts, r.Text)
			long.Append(recordOf(w.request.Task, r.Text, rowsOf(w.request.Task, r)).Items) // Without offsets, which no longer hold.
		}
		long.Text = strings.Join(texts, "\n\n")
		return []record.Record{long}
	}
	return w.gold
}
