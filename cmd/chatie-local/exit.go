package main

import (
	"errors"
	"fmt"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/access"
	"chatie-local/internal/journal"
	"chatie-local/internal/queue"
	"chatie-local/internal/trainer"
	"chatie-local/models"
)

// Exit statuses are a promise to scripts.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitPartial     = 3
	exitInterrupted = 130
)

// exitError is an error with a status other than exitFailed.
type exitError struct {
	error
	status int
}

func (e exitError) Unwrap() error { return e.error }

var errInterrupted = exitError{errors.New("interrupted"), exitInterrupted}

// usagef reports a wrong command line or schema.
func usagef(format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), exitUsage}
}

// partialf reports that the run ended but some documents failed or are incomplete.
func partialf(format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), exitPartial}
}

func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.status
	}
	for _, usage := range []error{chatie.ErrRequest, models.ErrOption, document.ErrOption, journal.ErrRefused, trainer.ErrRefused, access.ErrCredentials, access.ErrMake, queue.ErrAddress, queue.ErrRefused} {
		if errors.Is(err, usage) {
			return exitUsage
		}
	}
	return exitFailed
}
