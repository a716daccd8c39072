package tasks

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"chatie-local/engine"
	"chatie-local/internal/fit"
)

const (
	// minFitSentences is the fewest labelled sentences from which a fit does better than the model alone.
	minFitSentences = 40
	// FitSample is how many sentences a run fits on by itself.
	FitSample = 150
	// maxSpotterSentences bounds the time that a fit spends on them.
	maxSpotterSentences = 2000
)

// Fit is what the examples taught about one model and one prompt. It holds no text.
type Fit struct {
	Judges map[kind]*fit.Judge
	// Spotters know what labelled spans look like, and try those of up to Longest words.
	Spotters map[kind]fit.Logistic
	Longest  map[kind]int
	// PerSentence is how many labelled spans a sentence has on average.
	PerSentence map[kind]float64
	Sentences   int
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
		Judges: map[kind]*fit.Judge{}, Spotters: map[kind]fit.Logistic{}, Longest: map[kind]int{}, PerSentence: map[kind]float64{},
	}}
	kinds := kindsInOrder
	err := untilDone(ctx, func() { f.learnSpotters(f.sample(limit)) })
	if err == nil && p.pairsEntities { // Pairs are made from judged entities, so the entities' judge comes first.
		kinds, err = kinds[1:], f.askAndLearn(ctx, ner.propose, kinds[:1])
	}
	if err == nil {
		err = f.askAndLearn(ctx, p.task.propose, kinds)
	}
	if err != nil {
		return Fit{}, f.stats, err
	}
	return f.result, f.stats, nil
}

// untilDone stops waiting for seconds of arithmetic when ctx ends. What the work touches must then be dropped.
func untilDone(ctx context.Context, work func()) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// sample sets the passages to ask about, and returns more for the spotters, which need no model.
func (f *fitting) sample(limit int) (all []*sentence) {
	order := rand.New(rand.NewPCG(1, 1)).Perm(len(f.Examples))
	for _, part := range f.parts {
		asked, placed := 0, 0
		for _, index := range order {
			for passage := range part.placeExample(&f.Examples[index]) {
				if limit > 0 && placed >= maxSpotterSentences {
					break
				}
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

func (f *fitting) askAndLearn(ctx context.Context, propose func(*sentence, engine.Conversation) error, kinds []kind) error {
	var done atomic.Int64
	stats, err := f.askEach(ctx, f.runner, f.passages, func() { f.progress(int(done.Add(1)), len(f.passages)) }, propose)
	if f.stats.Add(stats); err != nil {
		return err
	}
	return untilDone(ctx, func() {
		for _, k := range kinds {
			f.learnJudge(k)
		}
	})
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
