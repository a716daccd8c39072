package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"chatie-local/internal/eval"
	"chatie-local/internal/eval/gold"
	"chatie-local/internal/privatefile"
	"chatie-local/record"
	"chatie-local/schema"
)

func scoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "score",
		Usage:     "compare results with gold labels, with no model",
		UsageText: "chatie-local score ner|re|ee|kg --gold FILE --pred FILE [options]",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "gold", Usage: "read the right answers from `FILE`; docs/scoring.md lists the formats"},
			&cli.StringSliceFlag{Name: "pred", KeepSpace: true, Usage: "score the results in `FILE`, or - for standard input; repeat it to compare runs"},
			&cli.StringFlag{Name: "schema", Usage: "for kg, add the predicate synonyms of the schema `NAME|FILE`"},
		}, scoringFlags(), reportFlags()),
		Action: runScore,
	}
}

func runScore(c *cli.Context) error {
	task, err := taskOperand(c)
	if err != nil {
		return err
	}
	goldPath, predictionPaths := c.String("gold"), c.StringSlice("pred")
	if goldPath == "" || len(predictionPaths) == 0 {
		return usagef("give the gold labels with --gold and the results with --pred")
	}
	options, err := scoringOptions(c)
	if err != nil {
		return err
	}
	if name := c.String("schema"); name != "" {
		if options.Schema, err = schema.Load(name); err != nil {
			return usagef("%w", err)
		}
	}
	to, err := newReport(c, append(filesRead(c), predictionPaths...))
	if err != nil {
		return err
	}
	labels, err := gold.Load(goldPath)
	if err != nil {
		return err
	}
	results := make([]eval.Result, len(predictionPaths))
	for i, path := range predictionPaths {
		run := eval.Run{Name: path}
		if path == "-" {
			path = os.Stdin.Name()
		}
		if run.Predictions, err = gold.Load(path); err != nil {
			return err
		}
		if results[i], err = eval.Score(task, labels, run, options); err != nil {
			return fmt.Errorf("cannot score %s against %s: %w", path, goldPath, err)
		}
		if err := c.Err(); err != nil {
			return err
		}
	}
	return to.write(c, results)
}

// taskOperand reads the command's only operand.
func taskOperand(c *cli.Context) (record.Task, error) {
	task := record.Task(strings.ToLower(c.Args().First()))
	if c.NArg() != 1 || !slices.Contains([]record.Task{record.NER, record.RE, record.EE, record.KG}, task) {
		return "", usagef("name one task (ner, re, ee or kg), and give each file after its own flag; see '%s --help'", c.Command.HelpName)
	}
	return task, nil
}

// scoringFlags are the flags that scoringOptions reads.
func scoringFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "rename", Usage: "score a type, predicate or role under another name: `OLD=NEW,...`"},
		&cli.StringSliceFlag{Name: "inverse", Usage: "score a predicate as another with subject and object exchanged: `OLD=NEW,...`"},
		&cli.StringSliceFlag{Name: "ignore-types", Usage: "leave out these entity types, predicates or event types: `NAME,...`"},
		&cli.StringSliceFlag{Name: "ignore-roles", Usage: "leave out the arguments with these roles: `NAME,...`"},
		&cli.BoolFlag{Name: "fold-accents", Usage: "compare values without their accents"},
		&cli.IntFlag{Name: "error-examples", Value: eval.DefaultErrorExamples, Usage: "quote `N` errors of each kind in json and html; 0 leaves all document text out"},
		&cli.Uint64Flag{Name: "seed", Usage: "start random choices, such as the bootstrap's, from `N`"},
	}
}

func scoringOptions(c *cli.Context) (eval.Options, error) {
	options := eval.Options{
		IgnoreTypes: listedNames(c, "ignore-types"), IgnoreRoles: listedNames(c, "ignore-roles"),
		FoldAccents: c.Bool("fold-accents"), Seed: c.Uint64("seed"), ErrorExamples: c.Int("error-examples"),
	}
	switch {
	case options.ErrorExamples < 0:
		return options, usagef("--error-examples cannot be negative")
	case options.ErrorExamples == 0:
		options.ErrorExamples = eval.NoErrorExamples
	}
	var err error
	if options.Rename, err = listedPairs(c, "rename"); err == nil {
		options.Inverse, err = listedPairs(c, "inverse")
	}
	return options, err
}

// listedNames reads a flag that may be repeated, or hold several names with commas between them.
func listedNames(c *cli.Context, flag string) []string {
	var names []string
	for name := range strings.SplitSeq(strings.Join(c.StringSlice(flag), ","), ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func listedPairs(c *cli.Context, flag string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, pair := range listedNames(c, flag) {
		from, to, _ := strings.Cut(pair, "=")
		from, to = strings.TrimSpace(from), strings.TrimSpace(to)
		if from == "" || to == "" || pairs[from] != "" {
			return nil, usagef("--%s cannot use %q; write OLD=NEW, with each old name once", flag, pair)
		}
		pairs[from] = to
	}
	return pairs, nil
}

// reportFlags are the flags that newReport reads.
func reportFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "format", Usage: "write `FORMAT`: table, json or html", DefaultText: "table on a terminal, html to a .html file, else json"},
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`"},
	}
}

// report is where scores go, and in what format. An empty path is standard output.
type report struct{ format, path string }

var reportWriters = map[string]func(io.Writer, []eval.Result) error{
	"table": eval.WriteTable, "json": eval.WriteJSON, "html": eval.WriteHTML,
}

// newReport checks the report flags. Call it before any slow work.
func newReport(c *cli.Context, inputs []string) (report, error) {
	to := report{format: strings.ToLower(c.String("format")), path: c.String("output")}
	if to.path == "-" {
		to.path = ""
	}
	switch {
	case to.format != "":
	case strings.EqualFold(filepath.Ext(to.path), ".html"):
		to.format = "html"
	case to.path == "" && term.IsTerminal(int(os.Stdout.Fd())):
		to.format = "table"
	default:
		to.format = "json"
	}
	if reportWriters[to.format] == nil {
		return to, usagef("scores have no format %q; use table, json or html", to.format)
	}
	return to, refuseOverwrite(to.path, inputs)
}

// write repeats the notes on stderr, unless they are already in view in the table.
func (to report) write(c *cli.Context, results []eval.Result) error {
	if to.format != "table" || to.path != "" {
		for _, note := range eval.Notes(results) {
			fmt.Fprintln(c.App.ErrWriter, note)
		}
	}
	fill := func(w io.Writer) error { return reportWriters[to.format](w, results) }
	if to.path == "" {
		return fill(c.App.Writer)
	}
	return privatefile.Write(to.path, fill)
}
