package tasks

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/record"
)

// unfitted is a confidence from the model's probabilities alone: the geometric mean of its two opinions, the
// list and the check, less whatever the grammar had to force. A span listed under one type lends half its
// strength to the type that the check prefers.
func (s *sentence) unfitted(c *candidate, of *claim) float64 {
	if !c.checked || !c.proposed() {
		return of.proposal.strength()
	}
	confidence := math.Sqrt((c.strongest().strength() + of.proposal.strength()) / 2 * s.debiased(c, of) * c.strongest().fit)
	types := []string{of.label}
	if c.kind == relation {
		types = []string{s.relationNamed(of.label).SubjectType, s.relationNamed(of.label).ObjectType}
	}
	for i, name := range types {
		if c.kind != event && s.looksUnlike(name, s.reach.At(c.places[i])) {
			confidence *= unlikeExamples
		}
	}
	return confidence
}

// debiased is the check's probability once each type is marked down by how readily the model gives it to mere words.
// A small model files whatever it is unsure of under the vaguest type, and never answers "none".
func (s *sentence) debiased(c *candidate, of *claim) float64 {
	if c.kind != entity {
		return of.check
	}
	const harmless = 0.05 // A leaning well under this changes nothing.
	weighed := func(claim *claim) float64 { return claim.check * harmless / (harmless + s.leanings[claim.label]) }
	total := 1.0
	for _, claim := range c.claims {
		total += weighed(claim) - claim.check
	}
	return weighed(of) / max(total, 1e-9)
}

// Ready must be called before the plan's first passage is read. The first call of an unfitted plan
// measures the model's leanings, by checking the words of a sentence that names nothing.
func (p *Plan) Ready(ctx context.Context, runner engine.Runner) (stats engine.Stats, err error) {
	p.readying.Lock()
	defer p.readying.Unlock()
	if p.ready || p.learns || p.Strategy != ChatIE || p.Constraint == engine.None || !slices.Contains(p.task.kinds, entity) {
		return stats, nil
	}
	var passages [][]*sentence
	for _, part := range p.parts {
		passages = append(passages, part.newSentences(slices.Collect(document.New("", strings.ReplaceAll(p.words.neutral, "_", "")).Windows())))
	}
	stats, err = p.askEach(ctx, runner, passages, func() {}, func(s *sentence, c engine.Conversation) error {
		for i, piece := range strings.Split(p.words.neutral, "_") {
			if i%2 == 1 {
				s.candidates.span(entity, s.own.Find(piece)[0])
			}
		}
		return s.check(c, s.candidates)
	})
	if err != nil {
		return stats, err
	}
	for _, passage := range passages {
		for _, word := range passage[0].candidates {
			for _, claim := range word.claims {
				passage[0].leanings[claim.label] += claim.check / float64(len(passage[0].candidates))
			}
		}
	}
	p.ready = true
	return stats, nil
}

// writing is how a value is written.
type writing int

const (
	asAName writing = iota // With a capital, or in a script that has none.
	inLowerCase
	withNoLetters
	writings
)

// unlikeExamples marks down a common noun or a bare number under a type whose examples, at least fewestAlike, hold none.
const (
	unlikeExamples = 0.25
	fewestAlike    = 3
)

func writingOf(value string) writing {
	switch {
	case strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsLower(r) }):
		return asAName
	case strings.ContainsFunc(value, unicode.IsLetter):
		return inLowerCase
	}
	return withNoLetters
}

// countWritings notes how the examples write each type of entity.
func (p *part) countWritings(examples []record.Record) {
	for _, example := range examples {
		for _, e := range example.Entities {
			counts := p.writings[strings.ToLower(e.Type)]
			counts[writingOf(e.Text)]++
			p.writings[strings.ToLower(e.Type)] = counts
		}
	}
}

func (s *sentence) looksUnlike(entityType, value string) bool {
	counts, written := s.writings[strings.ToLower(entityType)], writingOf(value)
	if written == asAName || written == inLowerCase && writingOf(s.windows[0].Text) != asAName { // Some texts have no capitals at all.
		return false
	}
	return counts[written] == 0 && counts[asAName]+counts[inLowerCase]+counts[withNoLetters] >= fewestAlike
}
