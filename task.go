package chatie

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/internal/checksum"
	"chatie-local/record"
	"chatie-local/tasks"
)

// Task is a request made ready for one model. It is safe for concurrent use.
type Task struct {
	x       *Extractor
	request Request
	// plans has one for each language, made when the first document in it arrives.
	plans       map[string]func() (*tasks.Plan, error)
	main        *tasks.Plan
	fingerprint string
	// fits has what each language's plan was given, for Brief.
	fits map[string]tasks.Fit
	// readied has the plans that have asked their own first questions.
	readied sync.Map

	mutex sync.Mutex
	stats Stats
}

// Prepare writes the request's prompts and, given enough examples, fits on them or loads an earlier fit.
func (x *Extractor) Prepare(ctx context.Context, request Request) (*Task, error) {
	if request.Tuning = x.model.Tuning; request.Tuning != nil && request.Language == "" {
		request.Language = request.Tuning.Language
	}
	settings, err := request.Settings()
	if err != nil {
		return nil, err
	}
	t := &Task{x: x, request: request, plans: map[string]func() (*tasks.Plan, error){}, fits: map[string]tasks.Fit{}}
	t.stats.Device, t.stats.LoadSeconds = x.model.Device, x.loadTime.Seconds()
	identity := []any{tasks.Revision, x.model.Digest, settings, request.Language}
	languages := []string{"en", "zh"}
	if request.Language != "" {
		languages = []string{request.Language}
	}
	for _, language := range languages {
		local := settings
		if local.Language = language; request.Language == "" {
			// What was fitted on one language says little about another.
			if local.Examples = tasks.InLanguage(settings.Examples, language); len(local.Examples) == 0 {
				local.Examples, local.Unfitted = settings.Examples, true
			}
		}
		t.plans[language] = sync.OnceValues(func() (*tasks.Plan, error) { return tasks.NewPlan(local, x.model.Chat, x.model.Context) })
		if t.main == nil || len(local.Examples) > 0 && !local.Unfitted {
			if t.main, err = t.plans[language](); errors.Is(err, tasks.ErrTooLarge) {
				return nil, requestError{err}
			} else if err != nil {
				return nil, err
			}
			sentences, err := t.fit(ctx, t.main)
			if err != nil {
				return nil, err
			}
			identity = append(identity, t.main.Prompts(), sentences)
		}
	}
	t.warnOfIdleExamples()
	t.fingerprint = checksum.Of(identity...)
	return t, nil
}

// Settings are those that the task's records carry, for the language of its examples.
func (t *Task) Settings() record.Settings { return t.settingsOf(t.main) }

func (t *Task) settingsOf(plan *tasks.Plan) record.Settings {
	return record.Settings{
		Task: plan.Task, Schema: plan.Schema.Name, Strategy: string(plan.Strategy), Constrain: string(plan.Constraint),
		Language: plan.Language, MinConfidence: plan.Threshold(), Fitted: plan.Fitted(), Fingerprint: t.fingerprint,
	}
}

// Extract finds the task's items in one text.
func (t *Task) Extract(ctx context.Context, text string) (result *record.Record, err error) {
	d := document.New("", text)
	if d.Err != nil {
		return nil, d.Err
	}
	for result, err = range t.ExtractAll(ctx, slices.Values([]*document.Document{d}), Hooks{}) {
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

// Stats count a task's work so far. The four times do not overlap.
type Stats struct {
	Documents int `json:"documents"`
	Windows   int `json:"windows"`
	// TokensFed includes PrefixTokens and WrongDrafts, but not FitTokens.
	TokensFed    int `json:"tokens_fed"`
	TokensReused int `json:"tokens_reused"`
	PrefixTokens int `json:"prefix_tokens"`
	FitTokens    int `json:"fit_tokens"`
	WrongDrafts  int `json:"wrong_drafts"`
	// TokensRedone were put back when the cache was full, and fed again.
	TokensRedone   int     `json:"tokens_redone"`
	Steps          int     `json:"steps"`
	LoadSeconds    float64 `json:"load_seconds"`
	FitSeconds     float64 `json:"fit_seconds"`
	PrefixSeconds  float64 `json:"prefix_seconds"`
	ExtractSeconds float64 `json:"extract_seconds"`
	// ModelSeconds is the part of ExtractSeconds in which the model was computing.
	ModelSeconds float64 `json:"model_seconds"`
	Device       string  `json:"device"`
}

// Stats returns the counts so far.
func (t *Task) Stats() Stats {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.stats
}

func (t *Task) count(update func(*Stats)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	update(&t.stats)
}

// countPrefix books the prefix's share of a run, and returns the seconds that remain of the time that it took.
func (s *Stats) countPrefix(work engine.Stats, took time.Duration) float64 {
	s.TokensFed += work.PrefixTokens
	s.PrefixTokens += work.PrefixTokens
	s.PrefixSeconds += work.PrefixTime.Seconds()
	return (took - work.PrefixTime).Seconds()
}

// countExtraction books a run. One that ran within another took no time of its own.
func (s *Stats) countExtraction(work engine.Stats, took time.Duration) {
	s.ExtractSeconds += s.countPrefix(work, took)
	s.ModelSeconds += (work.ModelTime - work.PrefixTime).Seconds()
	s.TokensFed += work.TokensFed - work.PrefixTokens
	s.TokensReused += work.TokensReused
	s.WrongDrafts += work.WrongDrafts
	s.TokensRedone += work.TokensRedone
	s.Steps += work.Steps
}
