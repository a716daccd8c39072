// Package oracle makes an Extractor whose model prefers the answers of labelled records.
package oracle

import (
	"cmp"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/internal/scripted"
	"chatie-local/record"
	"chatie-local/tasks"
)

// Lines gives, for each sentence of the gold, what a model that is always right would write.
func Lines(request chatie.Request, chat *engine.Chat, maxLength int, gold ...record.Record) (map[string][]string, error) {
	request.Language = cmp.Or(request.Language, document.Language(gold[0].Text))
	settings, err := request.Settings()
	if err != nil {
		return nil, err
	}
	plan, err := tasks.NewPlan(settings, chat, maxLength)
	if err != nil {
		return nil, err
	}
	lines := map[string][]string{}
	for i := range gold {
		plan.Script(&gold[i], lines)
	}
	return lines, nil
}

// New runs a script on a blank model. Closing the Extractor checks that no id or cell leaked.
func New(chat *engine.Chat, limits engine.Limits, script scripted.Script) (*chatie.Extractor, *scripted.Blank) {
	running, blank := scripted.NewEngine(chat, limits, script)
	return chatie.New(chatie.Model{
		Name: "scripted", Device: "nothing", Context: limits.MaxLength, Chat: chat, Runner: running, Close: running.Close,
	}), blank
}
