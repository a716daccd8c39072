package chatie

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"

	"chatie-local/internal/checksum"
	"chatie-local/tasks"
)

// brief is what makes a task again in another process.
type brief struct {
	// Request is JSON, which unlike gob tells an empty list from none, and a threshold of 0 from the default.
	Request []byte
	Fits    map[string]tasks.Fit
	Context int
	Essence string
}

// essence differs between tasks that would give different records. It makes every plan.
func (t *Task) essence() string {
	prompts := map[string][][]string{}
	for language, makePlan := range t.plans {
		if plan, err := makePlan(); err == nil { // One that cannot be made fails the documents that need it.
			prompts[language] = plan.Prompts()
		}
	}
	return checksum.Of(t.fingerprint, prompts)
}

// Brief describes the task, with its fit, for Adopt in the same version of this package. It holds the examples' text.
func (t *Task) Brief() ([]byte, error) {
	request, err := json.Marshal(t.request)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(brief{request, t.fits, t.x.model.Context, t.essence()})
	return encoded.Bytes(), err
}

// Adopt makes the task that a Brief describes, with the same prompts and thresholds, and fits nothing.
func (x *Extractor) Adopt(ctx context.Context, encoded []byte) (*Task, error) {
	var given brief
	var request Request
	if err := errors.Join(gob.NewDecoder(bytes.NewReader(encoded)).Decode(&given), json.Unmarshal(given.Request, &request)); err != nil {
		return nil, fmt.Errorf("the description of the task cannot be read: %w", err)
	}
	model := x.model
	model.Context, request.fits = min(model.Context, given.Context), given.Fits // The context decides how a schema is split.
	task, err := New(model).Prepare(ctx, request)
	switch {
	case err == nil && task.essence() == given.Essence:
		return task, nil
	case model.Context < given.Context:
		return nil, fmt.Errorf("the prompts were written for a context of %d tokens, and do not fit in %d; give both the same --context", given.Context, model.Context)
	}
	return nil, cmp.Or(err, errors.New("this model and program would write other prompts for the task; use the same of both everywhere"))
}
