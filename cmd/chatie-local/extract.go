package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/journal"
	"chatie-local/internal/privatefile"
	"chatie-local/record"
)

func extractCommand(task record.Task, usage string) *cli.Command {
	return &cli.Command{
		Name:      string(task),
		Usage:     usage,
		ArgsUsage: "INPUT...",
		Description: "INPUT is a file, a folder, or - for standard input.\n" +
			"Exit status: 0 done; 1 failed; 2 wrong usage or schema; 3 some documents failed or are incomplete; 130 interrupted.",
		Flags: slices.Concat(modelFlags(), labelFlags(), askingFlags(), destinationFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "overwrite", Usage: "replace whatever in the output this command would not write, instead of refusing"},
			&cli.StringFlag{Name: "encoding", Usage: "read text files that have no BOM as `NAME`, such as windows-1252 or gb18030", DefaultText: "utf-8"},
			&cli.StringFlag{Name: "text-field", Usage: "in JSONL and CSV, take the text from `FIELD`", DefaultText: "text"},
			&cli.StringFlag{Name: "id-field", Usage: "in JSONL and CSV, take the id from `FIELD`", DefaultText: "id"},
			&cli.StringFlag{Name: "stats", Usage: "write token counts and times to `FILE`, as JSON"},
			&cli.BoolFlag{Name: "trace", Usage: "print each conversation with its probabilities, and so the documents' text, to stderr"},
		}, coordinateFlags()),
		Action: func(c *cli.Context) error { return runExtract(c, task) },
	}
}

func runExtract(c *cli.Context, taskName record.Task) (err error) {
	// All that can be wrong with the command is found before the model loads.
	path, err := modelPath(c)
	if err != nil {
		return err
	}
	request, err := checkedRequest(c, taskName)
	if err != nil {
		return err
	}
	inputs, err := findInputs(c)
	if err != nil {
		return err
	}
	read := slices.Concat(inputs.Files, filesRead(c, path))
	to, err := newDestination(c, read)
	if err != nil {
		return err
	}
	if err := checkStatsPath(c, read); err != nil {
		return err
	}
	to.summarised = to.format == "table" // It lacks only the candidates.
	run := batch{inputs: inputs, to: to, total: summary{skipped: inputs.Skipped}}
	if info, err := os.Stat(to.path); to.path != "" && (err != nil || info.Mode().IsRegular() || info.IsDir()) {
		if run.journal, err = journal.Open(filepath.Clean(to.path), c.Bool("overwrite")); err != nil {
			return err
		}
	}
	if run.journal != nil {
		defer func() { err = errors.Join(err, run.journal.Close()) }()
	}
	shared, err := openCoordinator(c)
	if err != nil {
		return err
	}
	if shared != nil {
		defer shared.Close()
	}

	extractor, err := openModel(c, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, extractor.Close()) }()
	if run.task, err = extractor.Prepare(c.Context, request); err != nil {
		return err
	}
	if shared != nil {
		return shared.lead(c, &run, extractor)
	}
	return run.write(c.Context, c, run.task)
}

func findInputs(c *cli.Context) (*document.Inputs, error) {
	if !c.Args().Present() {
		return nil, usagef("name the files or folders to read, or - for standard input")
	}
	return document.Find(c.Args().Slice(), document.Options{
		Encoding: c.String("encoding"), TextField: c.String("text-field"), IDField: c.String("id-field"),
		Outputs: []string{c.String("output"), c.String("output") + journal.Suffix, c.String("stats")},
	})
}

// checkStatsPath refuses a path that would destroy an input or the output, or that cannot be written once the work is done.
func checkStatsPath(c *cli.Context, inputs []string) error {
	path := c.String("stats")
	if path == "" {
		return nil
	}
	if filepath.Clean(path) == filepath.Clean(c.String("output")) {
		return usagef("give --stats and -o different paths")
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return usagef("--stats needs a folder that exists: %w", err)
	}
	return refuseOverwrite(path, inputs)
}

func writeStats(path string, stats chatie.Stats) error {
	if path == "" {
		return nil
	}
	return privatefile.Write(path, privatefile.JSON(stats))
}
