package chatie

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"

	"chatie-local/tasks"
)

// brief is what makes a task again in another process.
type brief struct {
	// Request is JSON, which unlike gob tells an empty list from none, and a threshold of 0 from the default.
	Request     []byte
	Fits        map[string]tasks.Fit
	Context     int
	Fingerprint string
}

// Brief describes the task, with its fit, for Adopt in the same version of this package. It holds the examples' text.
func (t *Task) Brief() ([]byte, error) {
	for _, plan := range t.plans {
		_, _ = plan() // While the model is open. A plan that cannot be made fails the documents that need it.
	}
	request, err := json.Marshal(t.request)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(brief{request, t.fits, t.x.model.Context, t.fingerprint})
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
	if model.Context < given.Context {
		return nil, fmt.Errorf("the task was planned for a context of %d tokens, and this model has %d; give both the same --context", given.Context, model.Context)
	}
	model.Context, request.fits = given.Context, given.Fits // The context decides how a schema is split.
	task, err := New(model).Prepare(ctx, request)
	if err == nil && task.fingerprint != given.Fingerprint {
		return nil, errors.New("this model and program would write other prompts for the task; use the same of both everywhere")
	}
	return task, err
}
