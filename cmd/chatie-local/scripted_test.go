package main

import (
	"context"
	"time"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
)

// openScripted is a model that takes any two capitalised words for a person. Under the name "slow", each step takes a while.
func openScripted(_ context.Context, name string, _ chatie.Options) (*chatie.Extractor, error) {
	limits := scripted.Limits
	if name == "slow" {
		limits.StepTokens = 256
	}
	extractor, blank := oracle.New(scripted.NewChat("Types:", "person", " the", " and", " of"), limits, scripted.FullNames)
	if name == "slow" {
		blank.OnDecode = func(context.Context, []engine.Entry) error {
			time.Sleep(2 * time.Millisecond)
			return nil
		}
	}
	return extractor, nil
}
