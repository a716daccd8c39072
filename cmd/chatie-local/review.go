package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/graph"
	"chatie-local/internal/privatefile"
	"chatie-local/internal/review"
	"chatie-local/record"
)

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "write one offline page on which to read and correct results",
		ArgsUsage: "RESULTS...",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the page to `FILE`, or to standard output for -"},
			&cli.StringFlag{Name: "aliases", Usage: "in the page's graph, join the names that `FILE` lists as one"},
		},
		Action: runReview,
	}
}

func runReview(c *cli.Context) error {
	inputs, output := c.Args().Slice(), c.String("output")
	if len(inputs) == 0 || output == "" {
		return usagef("name the results and the page to write, as in: review results.jsonl -o review.html")
	}
	if err := refuseOverwrite(output, append([]string{c.String("aliases")}, inputs...)); err != nil {
		return err
	}
	var aliases graph.Aliases
	if path := c.String("aliases"); path != "" {
		var err error
		if aliases, err = graph.LoadAliases(path); err != nil {
			return usagef("%w", err)
		}
	}
	var records []record.Record
	for r, err := range readResults(inputs) {
		if err != nil {
			return err
		}
		records = append(records, *r)
	}
	write := func(w io.Writer) error { return review.Write(w, records, aliases) }
	if output == "-" {
		return write(c.App.Writer)
	}
	if err := privatefile.Write(output, write); err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "Open %s in a browser. It holds the documents' full text: guard it as you do them.\n", output)
	return nil
}
