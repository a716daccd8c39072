package chatie

import (
	"cmp"
	"fmt"
	"slices"

	"chatie-local/models"
	"chatie-local/schema"
	"chatie-local/tasks"
)

// ReadTuning tells what an adapter was trained for, without loading a model. An empty path gives nil.
func ReadTuning(adapterPath string) (*tasks.Tuning, error) {
	if adapterPath == "" {
		return nil, nil
	}
	adapter, err := models.ReadAdapter(adapterPath)
	if err != nil {
		return nil, err
	}
	tuning, err := tasks.ParseTuning(adapter.Manifest)
	if err != nil {
		return nil, fmt.Errorf("%w: cannot use %s as an adapter: %w", models.ErrOption, adapterPath, err)
	}
	return tuning, nil
}

// tunedSettings fill in what the request leaves open from its Tuning, and refuse what would change the prompt.
func (r Request) tunedSettings() (settings tasks.Settings, err error) {
	tuning := r.Tuning
	labels, err := tuning.Labels()
	if err != nil {
		return settings, err
	}
	if err := r.suits(labels); err != nil {
		return settings, requestError{err}
	}
	whole := r
	whole.Tuning, whole.Task, whole.Schema, whole.Types, whole.Language, whole.Wording = nil, tuning.Task, labels, nil, tuning.Language, tuning.Wording
	if settings, err = whole.Settings(); err != nil {
		return settings, err
	}
	if settings.Tuning = tuning; len(r.Types) > 0 {
		if settings.Wanted, err = labels.Only(tuning.Task, r.Types); err != nil {
			return settings, requestError{fmt.Errorf("with an adapter, --types picks among its labels: %w", err)}
		}
	}
	return settings, nil
}

func (r Request) suits(labels *schema.Schema) error {
	switch t := r.Tuning; {
	case cmp.Or(r.Task, t.Task) != t.Task:
		return fmt.Errorf("the adapter was trained for %s, not %s; run %[1]s, or leave out --lora", t.Task, r.Task)
	case cmp.Or(r.Strategy, tasks.ChatIE) != tasks.ChatIE:
		return fmt.Errorf("the adapter was trained on the strategy %s, not %s; leave out --strategy or --lora", tasks.ChatIE, r.Strategy)
	case cmp.Or(r.Language, t.Language) != t.Language:
		return fmt.Errorf("the adapter was trained on questions in %s, not %s; leave out --lang or --lora", t.Language, r.Language)
	case cmp.Or(r.Wording, t.Wording) != t.Wording:
		return fmt.Errorf("the adapter was trained on wording %d alone; leave out --wordings or --lora", t.Wording+1)
	case r.Schema != nil && !r.asksFor(labels):
		return fmt.Errorf("the adapter was trained on the schema %s, and %s differs from it in its labels or their descriptions; "+
			"leave out --schema to use the adapter's, or train again", labels.Name, r.Schema.Name)
	}
	return nil
}

// asksFor reports whether the request's schema, whole or cut to its Types, is the given one in all but name and examples.
func (r Request) asksFor(labels *schema.Schema) bool {
	essence := func(s schema.Schema) string {
		s.Name, s.Description, s.Examples = "", "", nil
		written, _ := s.YAML() // A schema that cannot be written is unlike the adapter's, which was.
		return string(written)
	}
	return slices.ContainsFunc([][]string{nil, r.Types}, func(types []string) bool {
		asked, err := Request{Schema: r.Schema, Types: types}.labels(r.Tuning.Task)
		return err == nil && essence(*asked) == essence(*labels)
	})
}

// warnOfIdleExamples says so when an adapter leaves the examples nothing to do.
func (t *Task) warnOfIdleExamples() {
	if t.main.Tuning != nil && len(t.request.Examples) > 0 && !t.main.Learns() {
		t.warn("the examples are not used: a model with an adapter is not shown them, and a fit takes 40 labelled sentences, a grammar, and no --no-fit")
	}
}
