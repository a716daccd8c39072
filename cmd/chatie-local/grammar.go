package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"chatie-local/grammar"
	"chatie-local/tasks"
)

func grammarCommand() *cli.Command {
	return &cli.Command{
		Name:      "grammar",
		Usage:     "print the GBNF grammar of a stage's answers, with no model",
		UsageText: "chatie-local grammar ner|re|ee|kg [--stage 1|2|check] [--text SENTENCE] [options]",
		Flags: slices.Concat(labelFlags(), []cli.Flag{
			&cli.StringFlag{Name: "stage", Value: string(tasks.StageOne), Usage: "print `STAGE`: 1, 2 or check"},
			&cli.StringFlag{Name: "text", Value: "Ada Renwick joined Kestrel.", Usage: "allow the spans of `SENTENCE`"},
			strategyFlag(),
		}),
		Action: runGrammar,
	}
}

func runGrammar(c *cli.Context) error {
	task, err := taskOperand(c)
	if err != nil {
		return err
	}
	request, err := newRequest(c, task, c.String("schema"))
	if err != nil {
		return err
	}
	settings, err := request.Settings()
	if err != nil {
		return err
	}
	questions, err := tasks.Questions(settings, c.String("text"), tasks.Stage(c.String("stage")))
	if err != nil {
		return usagef("%w", err)
	}
	if len(questions) == 0 {
		return usagef("a strategy of one turn has only --stage 2")
	}
	for _, question := range questions {
		fmt.Fprintf(c.App.Writer, "# The answer to %q\n%s\n", question.Text, grammar.GBNF(question.Grammar()))
	}
	return nil
}
