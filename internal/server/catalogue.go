package server

import (
	"context"
	"fmt"
	"slices"

	chatie "chatie-local"
	"chatie-local/record"
	"chatie-local/schema"
)

var allTasks = []record.Task{record.NER, record.RE, record.EE, record.KG}

// Offer is a schema that clients may ask for by name.
type Offer struct {
	Name   string
	Labels *schema.Schema
	// Examples teach each task whose kind of item they hold.
	Examples []record.Record
}

type offer struct {
	Offer
	tasks []record.Task
	// taught has the tasks that the examples teach. They are prepared at the start, since a fit takes minutes.
	taught map[record.Task]*chatie.Task
}

// Catalogue is all that clients can choose from. No choice names a file.
type Catalogue struct {
	// base holds the operator's settings.
	base   chatie.Request
	offers []*offer
}

// NewCatalogue lists the operator's schemas, and then the built-in ones whose names those leave free.
// With an adapter, the operator's must be the adapter's, and there are no others.
func NewCatalogue(base chatie.Request, own []Offer) (*Catalogue, error) {
	c := &Catalogue{base: base}
	if c.fixed() {
		c.base.Task = base.Tuning.Task
	}
	if err := c.base.Check(); err != nil {
		return nil, err
	}
	for _, given := range own {
		if c.find(given.Name) != nil {
			return nil, fmt.Errorf("two schemas are called %q; give one another 'name'", given.Name)
		}
		if err := c.add(given); err != nil {
			return nil, err
		}
	}
	for _, name := range schema.Builtin() {
		if c.fixed() || c.find(name) != nil {
			continue
		}
		labels, err := schema.Load(name)
		if err == nil {
			err = c.add(Offer{Name: name, Labels: labels})
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// fixed reports whether an adapter allows only its own task and schema.
func (c *Catalogue) fixed() bool { return c.base.Tuning != nil }

func (c *Catalogue) add(given Offer) error {
	o := &offer{Offer: given, taught: map[record.Task]*chatie.Task{}}
	o.tasks = slices.DeleteFunc(slices.Clone(allTasks), func(task record.Task) bool { return given.Labels.Supports(task) != nil })
	if c.fixed() {
		o.tasks = []record.Task{c.base.Task}
	}
	for _, task := range o.tasks {
		if teach(given.Examples, task) {
			o.taught[task] = nil
		} else if !c.fixed() {
			continue
		}
		if err := c.teaching(o, task).Check(); err != nil {
			return err
		}
	}
	if given.Examples != nil && len(o.taught) == 0 {
		return fmt.Errorf("the examples for schema %s hold nothing that it looks for; check that they belong together", given.Name)
	}
	c.offers = append(c.offers, o)
	return nil
}

func teach(examples []record.Record, task record.Task) bool {
	return slices.ContainsFunc(examples, func(example record.Record) bool {
		switch task {
		case record.NER:
			return len(example.Entities) > 0
		case record.EE:
			return len(example.Events) > 0
		}
		return len(example.Relations) > 0
	})
}

func (c *Catalogue) teaching(o *offer, task record.Task) chatie.Request {
	request := c.base
	request.Task, request.Schema, request.Examples = task, o.Labels, o.Examples
	return request
}

func (c *Catalogue) prepare(ctx context.Context, extractor *chatie.Extractor) (err error) {
	for _, o := range c.offers {
		for _, task := range o.tasks {
			if _, isTaught := o.taught[task]; isTaught {
				if o.taught[task], err = extractor.Prepare(ctx, c.teaching(o, task)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (c *Catalogue) find(name string) *offer {
	at := slices.IndexFunc(c.offers, func(o *offer) bool { return fold(o.Name) == fold(name) })
	if at < 0 {
		return nil
	}
	return c.offers[at]
}

type listing struct {
	Model   string         `json:"model"`
	Fixed   bool           `json:"fixed"`
	Schemas []listedSchema `json:"schemas"`
}

type listedSchema struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Tasks       []record.Task `json:"tasks"`
	Taught      []record.Task `json:"taught,omitempty"`
	EntityTypes []string      `json:"entity_types,omitempty"`
	Relations   []string      `json:"relations,omitempty"`
	Events      []string      `json:"events,omitempty"`
}

// listing leaves out the examples, which are somebody's documents.
func (c *Catalogue) listing(model string) listing {
	all := listing{Model: model, Fixed: c.fixed()}
	for _, o := range c.offers {
		listed := listedSchema{Name: o.Name, Description: o.Labels.Description, Tasks: o.tasks}
		listed.Taught = slices.DeleteFunc(slices.Clone(o.tasks), func(task record.Task) bool { return o.taught[task] == nil })
		for _, label := range o.Labels.EntityTypes {
			listed.EntityTypes = append(listed.EntityTypes, label.Name)
		}
		for _, label := range o.Labels.Relations {
			listed.Relations = append(listed.Relations, label.Name)
		}
		for _, label := range o.Labels.Events {
			listed.Events = append(listed.Events, label.Name)
		}
		all.Schemas = append(all.Schemas, listed)
	}
	return all
}
