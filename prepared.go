package chatie

import (
	"context"
	"slices"
	"sync"
)

// maxPrepared bounds the tasks that are kept. Each holds its prompts and their tokens.
const maxPrepared = 64

// preparedTasks keeps the tasks that were asked for most recently.
type preparedTasks struct {
	mutex  sync.Mutex
	recent []*preparation // The latest last.
}

// preparation is a task that one caller prepares, and others may wait for.
type preparation struct {
	key  string
	done chan struct{}
	// task is nil after done if the preparation failed.
	task *Task
}

// PrepareShared is Prepare for callers that repeat one another. Calls with the same key, which must tell
// requests apart, get the same Task while it is among the 64 latest, and so share its prefix in the model's cache.
func (x *Extractor) PrepareShared(ctx context.Context, key string, request Request) (task *Task, err error) {
	for {
		shared, isNew := x.prepared.use(key)
		if isNew {
			defer x.prepared.finish(shared)
			shared.task, err = x.Prepare(ctx, request)
			return shared.task, err
		}
		select {
		case <-shared.done:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		// A failure may be the other caller's alone: its context may have ended.
		if shared.task != nil {
			return shared.task, nil
		}
	}
}

func (p *preparedTasks) use(key string) (shared *preparation, isNew bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	at := slices.IndexFunc(p.recent, func(other *preparation) bool { return other.key == key })
	if isNew = at < 0; isNew {
		shared = &preparation{key: key, done: make(chan struct{})}
	} else {
		shared = p.recent[at]
		p.recent = slices.Delete(p.recent, at, at+1)
	}
	if p.recent = append(p.recent, shared); len(p.recent) > maxPrepared {
		p.recent = slices.Delete(p.recent, 0, 1)
	}
	return shared, isNew
}

func (p *preparedTasks) finish(shared *preparation) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if close(shared.done); shared.task == nil {
		p.recent = slices.DeleteFunc(p.recent, func(other *preparation) bool { return other == shared })
	}
}
