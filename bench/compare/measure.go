package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/internal/eval"
	"chatie-local/internal/scripted"
	"chatie-local/record"
)

// The contenders. Ours is the Go API.
const (
	ours        = "chatie-local"
	command     = "command"
	ceiling     = "ceiling"
	samePrompts = "same-prompts"
	paper       = "paper-prompts"
	jsonSchema  = "json-schema"
	langExtract = "langextract"
)

var allPeers = []string{ours, command, ceiling, samePrompts, paper, jsonSchema, langExtract}

// extract is a contender that is warm and ready. Only a replay looks at the records' labels.
type extract func(gold []record.Record) ([]record.Record, error)

// measurement gathers the rows of one work.
type measurement struct {
	*bench
	ctx  context.Context
	work *work
	rows []row
	tape tape
}

func (b *bench) measure(ctx context.Context, w *work) ([]row, error) {
	m := &measurement{bench: b, ctx: ctx, work: w}
	var err error
	if m.wants(ours) {
		err = m.measureOurs()
	}
	if err == nil && m.wants(command) && !b.replay {
		err = m.add(command, manyShort, func(into *row) ([]record.Record, error) { return b.runCommand(ctx, w, into) })
	}
	if err == nil && m.wants(samePrompts) {
		err = m.measureSamePrompts()
	}
	if err == nil {
		err = m.measureOtherPrompts()
	}
	return m.rows, err
}

func (m *measurement) wants(peer string) bool { return slices.Contains(m.peers, peer) }

// add runs a contender, which may set the row's time itself, and scores it.
func (m *measurement) add(contender, form string, run func(into *row) ([]record.Record, error)) error {
	gold := m.work.in(form)
	next := row{Work: m.work.name, Form: form, Records: len(gold), Contender: contender}
	began := time.Now()
	results, err := run(&next)
	if err != nil {
		return fmt.Errorf("%s on %s: %w", contender, m.work.name, err)
	}
	if next.Seconds == 0 {
		next.Seconds = time.Since(began).Seconds()
	}
	score, err := eval.Score(m.work.request.Task, gold, eval.Run{Predictions: results}, eval.Options{IgnoreRoles: m.ignoredRoles})
	next.Score = score.Headline
	m.rows = append(m.rows, next)
	fmt.Fprintf(os.Stderr, "%s, %s, %s: %.2f s, F1 %.1f. %s\n", next.Work, form, contender, next.Seconds, 100*next.Score.F1, next.Note)
	return err
}

// inForm gives a contender all the records at once or, for single sentences, one after another.
func (m *measurement) inForm(run extract, form string) (results []record.Record, err error) {
	gold := m.work.in(form)
	if form != oneSentence {
		return run(gold)
	}
	for one := range slices.Chunk(gold, 1) {
		result, err := run(one)
		if err != nil {
			return nil, err
		}
		results = append(results, result...)
	}
	return results, nil
}

// throughAPI prepares the work on a runner, and warms it with an example.
func (m *measurement) throughAPI(runner engine.Runner) (*chatie.Task, extract, error) {
	extractor := chatie.New(chatie.Model{Name: m.model.Name, Context: m.model.Limits.MaxLength, Chat: m.chat(), Runner: recorder{runner, &m.tape}})
	task, err := extractor.Prepare(m.ctx, m.work.request)
	if err != nil {
		return nil, nil, err
	}
	run := func(gold []record.Record) (results []record.Record, err error) {
		var documents []*document.Document
		for _, r := range gold {
			documents = append(documents, document.New(r.ID, r.Text))
		}
		for result, err := range task.ExtractAll(m.ctx, slices.Values(documents), chatie.Hooks{}) {
			if err != nil {
				return nil, err
			}
			results = append(results, *result)
		}
		return results, nil
	}
	warmUp := m.work.examples[:1]
	if m.onGPU() { // Enough to reach every lane and slot, and to load the kernels for large batches.
		warmUp = slices.Repeat(m.work.examples, 64/len(m.work.examples))
	}
	_, err = run(warmUp)
	return task, run, err
}

func (m *measurement) measureOurs() (err error) {
	var top float64
	if m.wants(ceiling) {
		if top, err = m.ceiling(m.ctx, m.work); err != nil {
			return err
		}
	}
	backends := slices.Clone(m.model.Backends)
	for i := 0; m.replay && i < len(backends); i++ {
		backends[i] = scripted.Follow(backends[i], m.chat(), scripted.BySentence(m.work.lines))
	}
	running := engine.NewLanes(backends, m.model.Limits)
	defer func() { err = errors.Join(err, running.Close()) }()
	task, run, err := m.throughAPI(running)
	for _, form := range m.forms {
		if err != nil {
			break
		}
		err = m.add(ours, form, func(into *row) ([]record.Record, error) {
			before := task.Stats()
			results, err := m.inForm(run, form)
			into.Note = describeWork(before, task.Stats(), top)
			return results, err
		})
	}
	return err
}

func describeWork(before, after chatie.Stats, ceiling float64) string {
	seconds := after.ExtractSeconds - before.ExtractSeconds
	useful := after.TokensFed - after.WrongDrafts - after.TokensRedone - (before.TokensFed - before.WrongDrafts - before.TokensRedone)
	note := fmt.Sprintf("%d useful tokens in %d steps, %.0f a second", useful, after.Steps-before.Steps, float64(useful)/seconds)
	if ceiling > 0 {
		note += fmt.Sprintf(" (%.0f%% of the ceiling, %.0f)", 100*float64(useful)/seconds/ceiling, ceiling)
	}
	return note + fmt.Sprintf("; %.1f%% of the time in Go", 100*(1-(after.ModelSeconds-before.ModelSeconds)/seconds))
}

// measureSamePrompts tries the whole sweep on the first work and form. All that follows uses the best setting.
func (m *measurement) measureSamePrompts() error {
	first, sweep := len(m.rows), m.sweep
	for _, chosen := range sweep {
		forms := m.forms
		if len(sweep) > 1 {
			forms = forms[:1]
		}
		if err := m.samePromptsOn(chosen, forms); err != nil {
			return err
		}
	}
	if len(sweep) == 1 {
		return nil
	}
	best := 0
	for i := range sweep {
		if m.rows[first+i].Seconds < m.rows[first+best].Seconds {
			best = i
		}
	}
	for i := range sweep {
		m.rows[first+i].Outdone = i != best
	}
	if m.sweep = sweep[best : best+1]; len(m.forms) == 1 {
		return nil
	}
	return m.samePromptsOn(sweep[best], m.forms[1:])
}

// roomToTalk is a slot's cells beyond its prefix.
const roomToTalk = 1024

func (m *measurement) samePromptsOn(chosen setting, forms []string) error {
	s, err := m.startServer(m.ctx, chosen, m.work.prefixTokens+roomToTalk)
	if err != nil {
		return err
	}
	defer s.stop()
	runner := &remoteRunner{server: s}
	_, run, err := m.throughAPI(runner)
	if err != nil {
		return err
	}
	for _, form := range forms {
		if err := m.addServer(s, samePrompts, form, run); err != nil {
			return err
		}
		if !m.replay {
			m.rows[len(m.rows)-1].Note += fmt.Sprintf("; %d of %d answers were ours, which F1 is of", runner.agreed.Swap(0), runner.asked.Swap(0))
		}
	}
	return nil
}

func (m *measurement) addServer(s *server, contender, form string, run extract) error {
	return m.add(contender, form, func(into *row) ([]record.Record, error) {
		results, err := m.inForm(run, form)
		if into.Note = "slots: " + s.name; s.replay {
			into.Note += fmt.Sprintf("; %d replies were not text", s.unreadable.Swap(0))
		}
		return results, err
	})
}

func (m *measurement) measureOtherPrompts() error {
	for _, peer := range []struct {
		name string
		method
	}{{jsonSchema, jsonMethod(m.work)}, {paper, paperMethod(m.work)}} {
		if m.wants(peer.name) {
			if err := m.measureMethod(peer.name, peer.method); err != nil {
				return err
			}
		}
	}
	if !m.wants(langExtract) || m.replay || m.work.request.Task != record.NER {
		return nil
	}
	s, err := m.startServer(m.ctx, m.sweep[0], 3*roomToTalk)
	if err != nil {
		return err
	}
	defer s.stop()
	return m.add(langExtract, manyShort, func(into *row) ([]record.Record, error) {
		into.Note = "slots: " + s.name
		return s.runLangExtract(m.ctx, m.work, into)
	})
}

func (m *measurement) measureMethod(name string, peer method) error {
	prefix, err := m.chat().Prefix(peer.examples(m.work)...)
	if err != nil {
		return err
	}
	s, err := m.startServer(m.ctx, m.sweep[0], len(prefix.Tokens())+2*roomToTalk)
	if err != nil {
		return err
	}
	defer s.stop()
	run, err := peer.extractor(m.ctx, s, m.work)
	if err != nil {
		return err
	}
	return m.addServer(s, name, manyShort, run)
}
