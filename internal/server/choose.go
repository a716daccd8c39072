package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	chatie "chatie-local"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

const (
	maxInlineBytes = 64 << 10
	// maxLabels bounds a client's types, and the labels of its schema.
	maxLabels  = 256
	inlineName = "inline"
)

var (
	errConfidence = badRequestf(`"min_confidence" must be a number from 0 to 1`)
	faultyLine    = regexp.MustCompile(`^` + inlineName + `:(\d+):`)
)

// task is the prepared task for a choice, and a count of the warnings about its inline schema.
// The libraries' errors quote what they were given, so each is put into other words here.
func (c *Catalogue) task(ctx context.Context, extractor *chatie.Extractor, chosen choice) (task *chatie.Task, warnings int, err error) {
	request, err := c.settle(chosen)
	if err != nil {
		return nil, 0, err
	}
	named, err := c.named(chosen, request.Task)
	var schemaKey any
	switch {
	case err != nil:
		return nil, 0, err
	case named != nil && named.taught[request.Task] != nil:
		if len(chosen.Types) > 0 || chosen.Lang != "" || chosen.MinConfidence != nil {
			return nil, 0, badRequestf(`the server has examples for that schema, which fix its "types", "lang" and "min_confidence"; leave those out, and filter the results`)
		}
		return named.taught[request.Task], 0, nil
	case named != nil:
		request.Schema, schemaKey = named.Labels, named.Name
	case isInline(chosen.Schema):
		if request.Schema, err = parseInline(chosen.Schema); err != nil {
			return nil, 0, err
		}
		schemaKey, warnings = sha256.Sum256(chosen.Schema), len(request.Schema.Warnings)
	}
	if request.Schema != nil && request.Schema.Supports(request.Task) != nil {
		return nil, 0, badRequestf("the schema has nothing for %s to look for; GET /v1/schemas lists each schema's tasks", request.Task)
	}
	key, err := json.Marshal([]any{request.Task, schemaKey, request.Types, request.Language, request.MinConfidence})
	if err != nil {
		return nil, 0, err
	}
	task, err = extractor.PrepareShared(ctx, string(key), request)
	return task, warnings, c.reword(err, request)
}

// settle puts a choice's settings over the operator's.
func (c *Catalogue) settle(chosen choice) (chatie.Request, error) {
	request, language := c.base, fold(chosen.Lang)
	request.Task = cmp.Or(record.Task(fold(chosen.Task)), c.base.Task, record.NER)
	request.Types, request.Language = chosen.Types, cmp.Or(language, c.base.Language)
	request.MinConfidence = cmp.Or(chosen.MinConfidence, c.base.MinConfidence)
	switch least := chosen.MinConfidence; {
	case !slices.Contains(allTasks, request.Task):
		return request, badRequestf(`"task" must be ner, re, ee or kg`)
	case c.fixed() && request.Task != c.base.Task:
		return request, badRequestf(`this server's adapter does only %s; leave out "task"`, c.base.Task)
	case language != "" && language != "en" && language != "zh":
		return request, badRequestf(`"lang" must be en or zh`)
	case least != nil && !(*least >= 0 && *least <= 1):
		return request, errConfidence
	case chosen.Types != nil && len(chosen.Types) == 0:
		return request, badRequestf(`"types" names no type; leave it out to look for all`)
	case len(chosen.Types) > maxLabels || len(strings.Join(chosen.Types, "")) > maxInlineBytes:
		return request, refusef(http.StatusRequestEntityTooLarge, `"types" may have up to %d names and %d bytes`, maxLabels, maxInlineBytes)
	}
	return request, nil
}

func fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// named is the offer that a choice names or implies. It is nil for an inline schema, for bare types, and for an open graph.
func (c *Catalogue) named(chosen choice, task record.Task) (*offer, error) {
	var name string
	if len(chosen.Schema) > 0 && !isInline(chosen.Schema) && json.Unmarshal(chosen.Schema, &name) != nil {
		return nil, badRequestf(`"schema" must be a name, or a schema as a JSON object or list`)
	}
	switch {
	case isInline(chosen.Schema) && c.fixed():
		return nil, badRequestf(`this server's adapter knows only its own schema; leave out "schema"`)
	case name == "" && c.fixed():
		return c.offers[0], nil
	case name == "" && (isInline(chosen.Schema) || len(chosen.Types) > 0 || task == record.KG):
		return nil, nil
	}
	if found := c.find(cmp.Or(name, "general")); found != nil {
		return found, nil
	}
	return nil, badRequestf("there is no schema of that name; GET /v1/schemas lists the names, and a schema of your own is sent as JSON")
}

// parseInline takes only JSON: YAML's aliases would let a few bytes stand for megabytes.
func parseInline(text []byte) (*schema.Schema, error) {
	tooLarge := refusef(http.StatusRequestEntityTooLarge, "an inline schema may have up to %d bytes and %d labels; give a larger one to the server with --schema", maxInlineBytes, maxLabels)
	if len(text) > maxInlineBytes {
		return nil, tooLarge
	}
	if !json.Valid(text) {
		return nil, badRequestf("the inline schema is not JSON; convert it, or give it to the server with --schema")
	}
	labels, err := schema.Parse(inlineName, text)
	if err != nil {
		where := ""
		if line := faultyLine.FindStringSubmatch(err.Error()); line != nil {
			where = " on its line " + line[1]
		}
		return nil, badRequestf("the inline schema has a fault%s; save it as a file, and 'chatie-local schema check FILE' will explain it", where)
	}
	if len(labels.EntityTypes)+len(labels.Relations)+len(labels.Events) > maxLabels {
		return nil, tooLarge
	}
	return labels, nil
}

func (c *Catalogue) reword(err error, request chatie.Request) error {
	switch {
	case errors.Is(err, tasks.ErrTooLarge):
		return refusef(http.StatusRequestEntityTooLarge, "a label's instructions do not fit in the model's context; shorten its description, or have the server's --context raised")
	case !errors.Is(err, chatie.ErrRequest):
		return err
	case c.fixed():
		return badRequestf(`this server's adapter knows only its own labels and language; GET /v1/schemas lists the labels`)
	case request.Schema == nil:
		return badRequestf(`each of "types" must be a name of 1 to 200 characters, on one line`)
	}
	return badRequestf(`"types" must be labels that the schema has for %s, and for kg a relation must link them; GET /v1/schemas lists the labels`, request.Task)
}
