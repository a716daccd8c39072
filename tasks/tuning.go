package tasks

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"chatie-local/engine"
	"chatie-local/record"
	"chatie-local/schema"
)

// TuningVersion is the format of a Tuning.
const TuningVersion = 1

// Tuning is all that fixes the prompt of a tuned model. It is the manifest of a prepared folder and of an adapter.
type Tuning struct {
	Version int         `json:"version"`
	Task    record.Task `json:"task"`
	// Schema is YAML, with no examples.
	Schema   string `json:"schema"`
	Language string `json:"language"`
	Wording  int    `json:"wording"`
	Revision int    `json:"revision"`
	// Instructions open every conversation, however a later Revision would word them.
	Instructions string `json:"instructions"`
	// Specimen is the turns of a made-up passage's conversations, which show whether the questions are still put the same way.
	Specimen [][]string `json:"specimen"`
}

// NewTuning fixes the prompt for the settings' task, schema, language and wording.
func NewTuning(settings Settings) (*Tuning, error) {
	bare := *settings.Schema
	bare.Name, bare.Examples = filepath.Base(bare.Name), nil // An adapter may be passed on, so it holds no text or path of its maker's.
	written, err := bare.YAML()
	if err != nil {
		return nil, err
	}
	t := &Tuning{
		Version: TuningVersion, Task: settings.Task, Schema: string(written), Language: settings.Language, Wording: settings.Wording, Revision: Revision,
	}
	teacher, err := NewTeacher(t)
	if err != nil {
		return nil, err
	}
	t.Instructions, t.Specimen = teacher.part.instructions(), teacher.specimen()
	return t, nil
}

// ParseTuning refuses a manifest whose conversations this program would not hold in the same words.
func ParseTuning(manifest []byte) (*Tuning, error) {
	t := &Tuning{}
	switch err := json.Unmarshal(manifest, t); {
	case t.Version > TuningVersion:
		return nil, fmt.Errorf("its manifest has version %d, and this program reads version %d; update chatie-local", t.Version, TuningVersion)
	case err != nil || t.Version < 1 || t.Instructions == "":
		return nil, errors.New("its manifest is damaged; copy it again")
	}
	teacher, err := NewTeacher(t)
	if err != nil {
		return nil, fmt.Errorf("its manifest cannot be used: %w", err)
	}
	if !reflect.DeepEqual(t.Specimen, teacher.specimen()) {
		return nil, fmt.Errorf("it was trained on the questions of revision %d, which this program (revision %d) words differently; "+
			"run 'train prepare' and 'train run' again, or use the version that made it", t.Revision, Revision)
	}
	return t, nil
}

// Labels is the schema that the model was tuned for.
func (t *Tuning) Labels() (*schema.Schema, error) { return schema.Parse("adapter", []byte(t.Schema)) }

// useTuning gives the plan the one prompt that the model knows: never split, and with no examples.
func (p *Plan) useTuning(chat *engine.Chat, limit int) (err error) {
	part := p.newPart(p.Schema)
	part.turns = []string{p.opening()}
	if part.prefix, err = chat.Prefix(part.turns...); err != nil {
		return err
	}
	if size := len(part.prefix.Tokens()); size > limit {
		return fmt.Errorf("%w: the adapter's instructions take %d tokens, and a context of %d leaves them %d; raise --context", ErrTooLarge, size, 2*limit, limit)
	}
	// Pairing entities would change the prompt, and a tuned model's leanings are what it was taught.
	p.parts, p.pairsEntities, p.ready = append(p.parts, part), false, true
	return nil
}

func (p *Plan) opening() string { return p.Tuning.Instructions + "\n\n" + p.words.text }

// narrow drops the items whose labels were asked about only because a tuned model's prompt is fixed.
func (p *Plan) narrow(found *Findings) {
	if p.Wanted == nil {
		return
	}
	names := labelNames(p.Wanted)
	unwanted := func(k kind, name string) bool {
		return len(p.parts[0].names[k]) > 0 && !slices.Contains(names[k], name)
	}
	for _, items := range []*record.Items{&found.Items, &found.Candidates} {
		items.Entities = slices.DeleteFunc(items.Entities, func(e record.Entity) bool { return unwanted(entity, e.Type) })
		items.Relations = slices.DeleteFunc(items.Relations, func(r record.Relation) bool { return unwanted(relation, r.Predicate) })
		items.Events = slices.DeleteFunc(items.Events, func(e record.Event) bool { return unwanted(event, e.Type) })
	}
}
