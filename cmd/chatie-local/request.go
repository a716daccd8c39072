package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/eval/gold"
	"chatie-local/record"
	"chatie-local/tasks"
)

// labelFlags say what to look for. With askingFlags, they are the flags that newRequest reads.
func labelFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "schema", Usage: "look for the labels of `NAME|FILE`; 'schema list' shows the names", DefaultText: "general"},
		&cli.StringSliceFlag{Name: "types", Usage: "look only for `NAME,...`: some of the schema's labels or, with no schema, any"},
	}
}

func askingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "examples", Usage: "learn from the labelled records in `FILE`"},
		&cli.BoolFlag{Name: "no-fit", Usage: "show the examples to the model, but fit no confidences on them"},
		&cli.Float64Flag{Name: "min-confidence", Usage: "hold back items under `X`, from 0 to 1, as candidates", DefaultText: "fitted, else 0.3"},
		&cli.StringFlag{Name: "lang", Usage: "ask in `LANGUAGE`: en or zh", DefaultText: "each document's"},
		strategyFlag(),
		&cli.StringSliceFlag{Name: "constrain", Usage: "hold answers to their grammar by `METHOD`: matcher, gbnf or none", DefaultText: "matcher"},
	}
}

func strategyFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "strategy", Usage: "ask by `STRATEGY`: chatie, single, naive, schema or few-shot", DefaultText: "chatie"}
}

// askingRequest reads the flags that say how to ask.
func askingRequest(c *cli.Context) chatie.Request {
	request := chatie.Request{
		Unfitted: c.Bool("no-fit"), Language: strings.ToLower(c.String("lang")),
		Strategy: tasks.Strategy(joinedChoice(c, "strategy")), Constrain: engine.Constraint(joinedChoice(c, "constrain")),
		OnFit:     fitProgress(c),
		OnWarning: func(warning string) { fmt.Fprintln(c.App.ErrWriter, "chatie-local: warning:", warning) },
	}
	if c.IsSet("min-confidence") {
		request.MinConfidence = new(c.Float64("min-confidence"))
	}
	return request
}

// newRequest reads the flags, and the files that they name, with the given schema. It does not check them against one another.
func newRequest(c *cli.Context, task record.Task, schemaName string) (request chatie.Request, err error) {
	request = askingRequest(c)
	request.Task, request.Types = task, listedNames(c, "types")
	if c.IsSet("types") && len(request.Types) == 0 {
		return request, usagef("--types names no type; write them as --types person,drug")
	}
	if c.IsSet("schema") {
		if request.Schema, err = loadSchemaAndWarn(c, schemaName); err != nil {
			return request, err
		}
	}
	if c.IsSet("examples") {
		if request.Examples, err = gold.Load(c.String("examples")); err != nil {
			return request, usagef("--examples: %w", err)
		}
	}
	err = useTuning(c, &request)
	return request, err
}

// joinedChoice reads a flag of which only eval takes several values. Elsewhere, several fail as one unknown value.
func joinedChoice(c *cli.Context, flag string) string {
	return strings.ToLower(strings.Join(listedNames(c, flag), ","))
}

// checkedRequest is the request of a command that runs one.
func checkedRequest(c *cli.Context, task record.Task) (chatie.Request, error) {
	request, err := newRequest(c, task, c.String("schema"))
	if err == nil {
		err = request.Check()
	}
	return request, err
}
