package testenv

import (
	"context"
	"sync/atomic"
)

// Ending is a context held at the moment when it has ended, but its children have not been told.
type Ending struct {
	context.Context
	Ended atomic.Bool
}

// Err implements context.Context.
func (e *Ending) Err() error {
	if e.Ended.Load() {
		return context.Canceled
	}
	return nil
}
