package chatie

import (
	"cmp"
	"errors"

	"chatie-local/engine"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

// ErrRequest marks an error in a Request: its task, schema, examples or settings.
var ErrRequest = errors.New("wrong request")

type requestError struct{ error }

func (requestError) Is(target error) bool { return target == ErrRequest }

func (e requestError) Unwrap() error { return e.error }

// Request says what to look for. The zero value asks for the entities of the general schema.
type Request struct {
	Task record.Task
	// Schema comes from schema.Load. Without one, kg takes any predicate.
	Schema *schema.Schema
	// Types names the labels to look for: some of Schema's or, with no Schema, any.
	Types []string
	// Examples are labelled records. Some are shown to the model, and from 40 sentences on, confidences are fitted on the others.
	Examples []record.Record
	// Unfitted only shows the examples. FitAll fits on all of them instead of a sample, and later requests reuse that fit.
	Unfitted, FitAll bool
	// MinConfidence replaces the default or fitted threshold under which items become candidates.
	MinConfidence *float64
	// Language is "en" or "zh". When empty, it is detected for each document.
	Language  string
	Strategy  tasks.Strategy
	Constrain engine.Constraint
	// Wording picks another way of putting the questions, to measure robustness.
	Wording int
	// Tuning, from ReadTuning, lets Check know of an adapter. Prepare replaces it with the model's own.
	Tuning *tasks.Tuning `json:"-"`

	// OnFit follows a fit, which can take minutes on a CPU. It may be called from several goroutines.
	OnFit func(done, total int) `json:"-"`
	// OnWarning is told what does not stop the work but should be known.
	OnWarning func(string) `json:"-"`

	// fits are those of the task that this request was adopted from, by language.
	fits map[string]tasks.Fit
}

// Check finds what is wrong with a request without loading a model.
func (r Request) Check() error {
	_, err := r.Settings()
	return err
}

// Settings is the request with its defaults filled in and its examples checked.
func (r Request) Settings() (tasks.Settings, error) {
	if r.Tuning != nil {
		return r.tunedSettings()
	}
	settings := tasks.Settings{
		Task: cmp.Or(r.Task, record.NER), Strategy: cmp.Or(r.Strategy, tasks.ChatIE), Constraint: cmp.Or(r.Constrain, engine.Matcher),
		Language: cmp.Or(r.Language, "en"), Wording: r.Wording, Unfitted: r.Unfitted, MinConfidence: r.MinConfidence,
	}
	var err error
	if settings.Schema, err = r.labels(settings.Task); err == nil {
		err = settings.Check()
	}
	if err == nil && len(r.Examples) > 0 {
		settings.Examples, err = settings.Schema.CheckExamples(settings.Task, r.Examples)
	}
	if err != nil {
		return settings, requestError{err}
	}
	return settings, nil
}

func (r Request) labels(task record.Task) (*schema.Schema, error) {
	switch {
	case r.Schema == nil && len(r.Types) > 0:
		return schema.FromTypes(task, r.Types)
	case len(r.Types) > 0:
		return r.Schema.Only(task, r.Types)
	case r.Schema != nil && (task != record.KG || len(r.Schema.EntityTypes) > 0):
		return r.Schema, nil
	}
	general, err := schema.Load("general")
	if err != nil || task != record.KG {
		return general, err
	}
	if r.Schema == nil {
		general.Relations = nil
		return general, nil
	}
	// A graph's nodes need types, and a schema of relations alone has none.
	typed := *r.Schema
	typed.EntityTypes = general.EntityTypes
	return &typed, nil
}
