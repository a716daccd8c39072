package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
)

var fullName = regexp.MustCompile(`[A-Z][a-z]+ [A-Z][a-z]+`)

// openScripted is a model that takes any two capitalised words for a person. Under the name "slow", each step takes a while.
func openScripted(_ context.Context, name string, _ chatie.Options) (*chatie.Extractor, error) {
	limits := scripted.Limits
	if name == "slow" {
		limits.StepTokens = 256
	}
	extractor, blank := oracle.New(scripted.NewChat("Types:", "person", " the", " and", " of"), limits, func(turn, line string) []string {
		names := fullName.FindAllString(scripted.Sentence(turn), -1)
		if len(names) == 0 {
			return scripted.Complete(nil, line)
		}
		lines := []string{"Types: [\"person\"]\n", "person: [\"" + strings.Join(names, `","`) + "\"]\n"}
		for _, name := range names {
			lines = append(lines, fmt.Sprintf("%q: \"person\"\n", name))
		}
		return scripted.Complete(lines, line)
	})
	if name == "slow" {
		blank.OnDecode = func(context.Context, []engine.Entry) error {
			time.Sleep(2 * time.Millisecond)
			return nil
		}
	}
	return extractor, nil
}
