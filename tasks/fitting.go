package tasks

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/internal/fit"
)

const (
	// minFitSentences is the fewest labelled sentences from which a fit does better than the model alone.
	minFitSentences = 40
	// FitSample is how many sentences a run fits on by itself.
	FitSample = 150
	// maxSpotterSentences bounds the memory of a fit, which holds every span of these.
	maxSpotterSentences = 2000
)

// Fit is what the examples taught about one model and one prompt. It holds no text.
type Fit struct {
	Judges map[kind]*fit.Judge
	// Spotters know what labelled spans look like, and try those of up to Longest words.
	Spotters  map[kind]fit.Logistic
	Longest   map[kind]int
	Sentences int
}

// Learns reports whether the plan has enough examples to fit on.
func (p *Plan) Learns() bool { return p.learns }

// Use makes the plan judge by a fit.
func (p *Plan) Use(fitted Fit) { p.fitted = fitted }

// Fitted reports whether any confidence comes from a fit.
func (p *Plan) Fitted() bool { return len(p.fitted.Judges) > 0 }

func (p *Plan) countSentences() (count int) {
	for i := 0; i < len(p.Examples) && count < minFitSentences; i++ {
		for range reviewedWindows(&p.Examples[i]) {
			count++
		}
	}
	return count
}

// fitting is a fit being made.
type fitting struct {
	*Plan
	runner   engine.Runner
	progress func(done, total int)
	// passages are those that the model is asked about, for each part in turn.
	passages [][]*sentence
	result   Fit
	stats    engine.Stats
}

// Fit asks the model about up to limit of the examples' sentences, or all if limit is 0, and learns from where it
// was right. Progress may be called from several goroutines.
func (p *Plan) Fit(ctx context.Context, runner engine.Runner, limit int, progress func(done, total int)) (Fit, engine.Stats, error) {
	f := &fitting{Plan: p, runner: runner, progress: progress, result: Fit{
		Judges: map[kind]*fit.Judge{}, Spotters: map[kind]fit.Logistic{}, Longest: map[kind]int{},
	}}
	f.learnSpotters(f.sample(limit))
	if p.pairsEntities { // Pairs are made from judged entities, so the entities' judge comes first.
		if err := f.ask(ctx, ner.propose); err != nil {
			return Fit{}, f.stats, err
		}
		f.learnJudge(entity)
	}
	if err := f.ask(ctx, p.task.propose); err != nil {
		return Fit{}, f.stats, err
	}
	for _, k := range kindsInOrder {
		if k != entity || !p.pairsEntities {
			f.learnJudge(k)
		}
	}
	return f.result, f.stats, nil
}

// sample sets the passages to ask about, and returns more for the spotters, which need no model.
func (f *fitting) sample(limit int) (all []*sentence) {
	order := rand.New(rand.NewPCG(1, 1)).Perm(len(f.Examples))
	for _, part := range f.parts {
		asked, placed := 0, 0
		for _, index := range order {
			if limit > 0 && placed >= maxSpotterSentences {
				break
			}
			for _, passage := range part.placeExample(&f.Examples[index]) {
				// Few long documents must still fill every fold. Many short ones are each kept within one.
				fold := index % fit.Folds
				if len(f.Examples) < 2*fit.Folds {
					fold = placed / 8 % fit.Folds
				}
				for _, s := range passage {
					s.fold = fold
				}
				if placed < maxSpotterSentences {
					all = append(all, passage...)
				}
				if placed += len(passage); (limit == 0 || asked < limit) && !slices.Contains(f.shown, passage[0].windows[0].Text) {
					f.passages, asked = append(f.passages, passage), asked+len(passage)
				}
			}
		}
		f.result.Sentences = asked
	}
	return all
}

// spans lists the right places of entities or arguments within the sentence. It is false if they are not labelled.
func (s *sentence) spans(k kind) (places []grammar.Place, labelled bool) {
	right, labelled := s.gold.of(entity), s.gold.complete[entity] && (s.pairsEntities || slices.Contains(s.task.kinds, entity))
	if k == argument {
		right, labelled = s.gold.allArguments(), s.gold.complete[event] && slices.Contains(s.task.kinds, event)
	}
	for _, l := range right {
		if l.places[0].Text == 0 {
			places = append(places, l.places[0])
		}
	}
	return places, labelled
}

func (f *fitting) learnSpotters(sentences []*sentence) {
	byFold := make([]Fit, fit.Folds)
	for fold := range byFold {
		byFold[fold] = Fit{Spotters: map[kind]fit.Logistic{}, Longest: f.result.Longest}
	}
	for _, k := range []kind{entity, argument} {
		longest := usualLongest(sentences, k)
		if longest == 0 {
			continue
		}
		var cases []fit.Case
		for _, s := range sentences {
			if right, labelled := s.spans(k); labelled {
				for _, place := range s.spansUpTo(longest) {
					cases = append(cases, fit.Case{Features: s.spanCues(place), Right: slices.Contains(right, place), Fold: s.fold})
				}
			}
		}
		spotters := fit.CrossFit(cases, 0.3)
		f.result.Spotters[k], f.result.Longest[k] = spotters[fit.Folds], longest
		for fold := range byFold {
			byFold[fold].Spotters[k] = spotters[fold]
		}
	}
	for _, s := range slices.Concat(f.passages...) {
		s.fitted = byFold[s.fold]
	}
}

// usualLongest is the length in words that nineteen in twenty labelled spans keep within, or 0 if there are none.
func usualLongest(sentences []*sentence, k kind) int {
	const ceiling = 12
	var lengths []int
	for _, s := range sentences {
		if places, labelled := s.spans(k); labelled {
			for _, place := range places {
				_, first, end := s.around(place)
				lengths = append(lengths, end-first)
			}
		}
	}
	if len(lengths) == 0 {
		return 0
	}
	slices.Sort(lengths)
	return min(ceiling, lengths[len(lengths)*19/20])
}

func (f *fitting) ask(ctx context.Context, propose func(*sentence, engine.Conversation) error) error {
	var done atomic.Int64
	stats, err := f.askEach(ctx, f.runner, f.passages, func() { f.progress(int(done.Add(1)), len(f.passages)) }, propose)
	f.stats.Add(stats)
	return err
}

// learnJudge also gives the examples' candidates the confidences that they would have had unseen, for the judges that build on these.
func (f *fitting) learnJudge(k kind) {
	var samples []fit.Sample
	var judged candidates
	missed := 0
	for _, s := range slices.Concat(f.passages...) {
		right, complete, found := s.gold.of(k), s.gold.complete[k], map[*label]bool{}
		if k == argument {
			right, complete = s.gold.allArguments(), s.gold.complete[event]
		}
		for _, c := range s.candidates.of(k) {
			for _, claim := range c.claims {
				claim.confidence, found[s.gold.holds(s, c, claim.label)] = s.unfitted(c, claim), true
			}
			if complete && c.checked {
				samples, judged = append(samples, s.sample(c)), append(judged, c)
			}
		}
		missed += len(slices.DeleteFunc(slices.Clone(right), func(l *label) bool { return found[l] }))
	}
	judge, unseen := fit.NewJudge(samples, missed)
	if judge != nil {
		f.result.Judges[k] = judge
		for i, c := range judged {
			c.setConfidences(unseen[i])
		}
	}
}
