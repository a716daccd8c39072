package tasks

import (
	"math"
	"slices"

	"chatie-local/internal/fit"
)

const (
	// defaultThreshold holds an item back when no fit gives a better one. A missed finding costs a reviewer
	// more than a wrong one, so it is below a half.
	defaultThreshold = 0.3
	// worthReview is the confidence from which a candidate that the model did not propose is listed at all.
	worthReview = 0.1
)

// judgeAll sets every confidence. Entities and events come before what depends on them.
func (s *sentence) judgeAll() {
	for _, k := range kindsInOrder {
		judge := s.fitted.Judges[k]
		for _, c := range s.candidates.of(k) {
			if judge != nil && c.checked {
				c.setConfidences(judge.Confidences(s.sample(c)))
				continue
			}
			for _, claim := range c.claims {
				claim.confidence = s.unfitted(c, claim)
			}
		}
	}
}

var kindsInOrder = []kind{entity, event, relation, argument}

func (c *candidate) setConfidences(confidences []float64) {
	for i, claim := range c.claims {
		claim.confidence = confidences[i]
	}
}

// threshold is the least confidence of an item that is not held back.
func (p *Plan) threshold(k kind) float64 {
	if p.MinConfidence != nil {
		return *p.MinConfidence
	}
	if judge := p.fitted.Judges[k]; judge != nil {
		return judge.Threshold
	}
	return defaultThreshold
}

// Threshold is that of the task's main kind of item.
func (p *Plan) Threshold() float64 { return p.threshold(p.task.kinds[len(p.task.kinds)-1]) }

// reports says whether a candidate belongs in the results, kept or held back.
func (s *sentence) reports(c *candidate) bool {
	if !slices.Contains(s.task.kinds, c.kind) || len(c.claims) == 0 {
		return false
	}
	return c.proposed() || c.best().confidence >= min(worthReview, max(s.threshold(c.kind), math.SmallestNonzeroFloat64))
}

// sample gathers all that is known of a checked candidate, for a fitted judge.
func (s *sentence) sample(c *candidate) fit.Sample {
	sample := fit.Sample{Sketch: c.sketch, Fold: s.fold}
	shared := []fit.Feature{fit.Named(logOf(c.strongest().strength()), "strongest"), fit.Named(indicator(c.proposed()), "proposed at all")}
	if c.kind == relation {
		sample.Cues = s.pairCues(c.places[0], c.places[1])
	} else {
		sample.Cues = s.spanCues(c.places[0])
		shared = append(shared, s.rivalry(c)...)
	}
	for _, claim := range c.claims {
		signals := append(slices.Clone(shared), fit.Named(logOf(claim.check), "check"), fit.Named(logOf(claim.stageOne), "stage one"))
		if made := claim.proposal; made != nil {
			signals = append(signals, fit.Named(1, "proposed"), fit.Named(logOf(made.entry), "entry"),
				fit.Named(logOf(made.probability), "probability"), fit.Named(logOf(made.fit), "fit"))
		}
		if c.kind == relation {
			known := s.relationNamed(claim.label)
			subject, object := s.candidates.at(entity, c.places[0]), s.candidates.at(entity, c.places[1])
			signals = append(signals, fit.Named(logOf(subject.confidenceIn(known.SubjectType)), "subject"),
				fit.Named(logOf(object.confidenceIn(known.ObjectType)), "object"))
		}
		right := s.gold != nil && s.gold.holds(s, c, claim.label) != nil
		sample.Options = append(sample.Options, fit.Option{Label: claim.label, Signals: signals, Right: right})
	}
	return sample
}

// rivalry says how a span stands to the spotter and to the other candidates that overlap it.
func (s *sentence) rivalry(c *candidate) []fit.Feature {
	spotter := s.fitted.Spotters[c.kind]
	score := spotter.Score(s.spanCues(c.places[0]))
	best, inside, around := score, 0.0, 0.0
	for _, other := range s.candidates.of(c.kind) {
		if other == c || !other.places[0].Overlaps(c.places[0]) {
			continue
		}
		best = max(best, spotter.Score(s.spanCues(other.places[0])))
		if other.places[0].Contains(c.places[0]) {
			inside = max(inside, other.strongest().strength())
		} else {
			around = max(around, other.strongest().strength())
		}
	}
	return []fit.Feature{fit.Named(score/2, "spotted"), fit.Named((score-best)/2, "spotted behind"), fit.Named(inside, "inside"), fit.Named(around, "around")}
}

// logOf has a floor, so that one near-impossible token does not outweigh all other evidence.
func logOf(probability float64) float64 { return math.Log(probability+0.005) / 2 }

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
