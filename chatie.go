// Package chatie finds entities, relations, events and knowledge graphs in text, with a GGUF model
// that runs in this process. Every value is an exact span of the text and has a confidence.
//
// Open a model once, call Extract as often as needed, and Close it. For many documents, Prepare a
// request and call Task.ExtractAll, which keeps the model's batches full.
package chatie

import (
	"context"
	"sync"
	"time"

	"chatie-local/engine"
	"chatie-local/internal/checksum"
	"chatie-local/models"
	"chatie-local/record"
	"chatie-local/tasks"
)

// Options say where a model runs. The zero value takes the first GPU, or else the CPU.
type Options = models.Options

// Model is what an Extractor talks to. Open makes one from a GGUF; tests and benchmarks make others.
type Model struct {
	// Name goes in each record, and Digest tells the model's contents from another's.
	Name, Digest string
	// Device says what the model runs on, and Warning, if set, why that is not the machine's GPU.
	Device, Warning string
	// Context is the most tokens in one conversation.
	Context int
	Chat    *engine.Chat
	Runner  engine.Runner
	// Tuning is the prompt that the model's adapter was trained on, or nil.
	Tuning *tasks.Tuning
	// Close frees the model.
	Close func() error
}

// Extractor is a loaded model. It is safe for concurrent use, and concurrent calls share batches.
type Extractor struct {
	model    Model
	loadTime time.Duration
	close    func() error
	prepared preparedTasks
}

// Open loads the GGUF at path. It opens no network connection.
func Open(ctx context.Context, path string, options Options) (*Extractor, error) {
	began := time.Now()
	tuning, err := ReadTuning(options.Adapter)
	if err != nil {
		return nil, err
	}
	loaded, err := models.Open(ctx, path, options)
	if err != nil {
		return nil, err
	}
	running := engine.NewLanes(loaded.Backends, loaded.Limits)
	x := New(Model{
		Name: loaded.Name, Digest: loaded.Digest, Device: loaded.Device, Warning: loaded.Warning,
		Context: loaded.Limits.MaxLength, Chat: loaded.Chat, Runner: running, Tuning: tuning,
		Close: func() error {
			defer loaded.Close()
			return running.Close()
		},
	})
	x.loadTime = time.Since(began)
	return x, nil
}

// New makes an Extractor of any model.
func New(model Model) *Extractor {
	return &Extractor{model: model, close: sync.OnceValue(model.Close)}
}

// Model describes the loaded model.
func (x *Extractor) Model() Model { return x.model }

// Close frees the model. Calls that are still running, and any later ones, fail.
func (x *Extractor) Close() error { return x.close() }

// Extract finds what the request asks for in one text.
func (x *Extractor) Extract(ctx context.Context, text string, request Request) (*record.Record, error) {
	task, err := x.PrepareShared(ctx, checksum.Of(request), request)
	if err != nil {
		return nil, err
	}
	return task.Extract(ctx, text)
}
