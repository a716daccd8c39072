package main

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"chatie-local/internal/export"
	"chatie-local/internal/graph"
	"chatie-local/record"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write results as a table, as annotations or as one graph",
		ArgsUsage: "RESULTS...",
		Flags:     destinationFlags(),
		Action:    runExport,
	}
}

func runExport(c *cli.Context) error {
	inputs := c.Args().Slice()
	if len(inputs) == 0 {
		return usagef("name the results to export, or - for standard input")
	}
	to, err := newDestination(c, inputs)
	if err != nil {
		return err
	}
	unfinished := 0
	err = to.write(c, func(yield func(*record.Record, error) bool) {
		for r, err := range readResults(inputs) {
			if err == nil && (r.Status == record.Incomplete || r.Status == record.Failed) {
				unfinished++
			}
			if !yield(r, cmp.Or(err, c.Err())) {
				return
			}
		}
	})
	if err == nil && unfinished > 0 {
		return partialf("exported, but %d of the documents failed or are incomplete; --format table shows their problems", unfinished)
	}
	return err
}

// destinationFlags are the flags that newDestination reads.
func destinationFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "format", Usage: "write `FORMAT`: " + strings.Join(export.Formats(), ", "), DefaultText: "table on a terminal, else jsonl"},
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`, a file or the folder of a format with several files"},
		&cli.StringFlag{Name: "aliases", Usage: "in a graph, join the names that `FILE` lists as one; see docs/exports.md"},
	}
}

// destination is where records go, and in what format. An empty path is standard output.
type destination struct {
	format, path string
	options      export.Options
	// summarised says that the run's summary reports what the format leaves out.
	summarised bool
}

// newDestination checks the destination flags. Call it before any slow work.
func newDestination(c *cli.Context, inputs []string) (destination, error) {
	to := destination{format: c.String("format"), path: c.String("output")}
	if to.path == "-" {
		to.path = ""
	}
	if to.format == "" {
		to.format = "jsonl"
		if to.path == "" && term.IsTerminal(int(os.Stdout.Fd())) {
			to.format = "table"
		}
	}
	aliases := c.String("aliases")
	if err := refuseOverwrite(to.path, append([]string{aliases}, inputs...)); err != nil {
		return to, err
	}
	err := export.Check(to.format, to.path)
	if err == nil && aliases != "" {
		to.options.Aliases, err = graph.LoadAliases(aliases)
	}
	if err != nil {
		return to, usagef("%w", err)
	}
	return to, nil
}

// write exports the records, and reports on stderr what the format could not hold.
func (to destination) write(c *cli.Context, records iter.Seq2[*record.Record, error]) error {
	losses, err := export.Write(to.format, to.path, c.App.Writer, records, to.options)
	if err == nil && len(losses) > 0 && !to.summarised {
		fmt.Fprintf(c.App.ErrWriter, "The format %s leaves out what follows; jsonl holds everything.\n%s", to.format, losses)
	}
	return err
}

// refuseOverwrite fails if output is one of the inputs, under any name.
func refuseOverwrite(output string, inputs []string) error {
	target, err := os.Stat(output)
	if err != nil || !target.Mode().IsRegular() && !target.IsDir() {
		return nil // There is nothing to destroy.
	}
	for _, input := range inputs {
		source, err := os.Stat(input)
		if input == "-" {
			source, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(source, target) {
			return usagef("%s is also an input; write to another path", output)
		}
	}
	return nil
}

// readResults yields the records of files, or of standard input for "-", and ends at the first error.
func readResults(paths []string) iter.Seq2[*record.Record, error] {
	return func(yield func(*record.Record, error) bool) {
		for _, path := range paths {
			number := 0
			for r, err := range readResultFile(path) {
				if number++; err == nil {
					if err = r.Validate(); err != nil {
						r, err = nil, fmt.Errorf("%s, record %d: %w", path, number, err)
					}
				}
				if !yield(r, err) || err != nil {
					return
				}
			}
		}
	}
}

func readResultFile(path string) iter.Seq2[*record.Record, error] {
	if path == "-" {
		return record.Read("standard input", os.Stdin)
	}
	return func(yield func(*record.Record, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		record.Read(path, file)(yield)
	}
}
