package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/eval/gold"
	"chatie-local/internal/privatefile"
	"chatie-local/internal/training"
	"chatie-local/record"
)

func trainPrepareCommand() *cli.Command {
	usual := training.Defaults
	return &cli.Command{
		Name:        "prepare",
		Usage:       "turn labelled records into the conversations to train on, with no model",
		UsageText:   "chatie-local train prepare --task ner|re|ee|kg --schema NAME|FILE -o DIR [options] FILE...",
		Description: "FILE holds gold labels, corrections from a review, a model's results, or REBEL. See docs/training-data.md.",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "task", Usage: "teach `TASK`: ner, re, ee or kg"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the folder `DIR`"},
			&cli.BoolFlag{Name: "overwrite", Usage: "write into a folder that is not empty"},
		}, labelFlags(), []cli.Flag{
			&cli.StringFlag{Name: "lang", Usage: "ask in `LANGUAGE`: en or zh", DefaultText: "that of most of the text"},
			&cli.StringSliceFlag{Name: "silver", KeepSpace: true, Usage: "also read `FILE`, as labelled by a machine; results and REBEL are known as such anyway"},
			&cli.Float64Flag{Name: "min-confidence", Value: usual.Floor, Usage: "leave out the sentences in which a model's item is under `X`"},
			&cli.StringFlag{Name: "characters", Value: usual.Characters.String(), Usage: "from silver sets of triples, keep texts of `MIN-MAX` characters"},
			&cli.StringFlag{Name: "triples", Value: usual.Triples.String(), Usage: "from silver sets of triples, keep texts with `MIN-MAX` triples"},
			&cli.IntFlag{Name: "max-silver", Value: usual.MaxSilver, Usage: "train on at most `N` silver documents"},
			&cli.IntFlag{Name: "curated-weight", Value: usual.CuratedWeight, Usage: "beside silver documents, repeat each curated one `N` times"},
			&cli.Float64Flag{Name: "validation", Value: usual.Validation, Usage: "hold out this `SHARE` of the documents, and at most 500"},
			&cli.Uint64Flag{Name: "seed", Value: usual.Seed, Usage: "draw the split and the wrong candidates from `N`"},
		}),
		Action: runTrainPrepare,
	}
}

func runTrainPrepare(c *cli.Context) error {
	folder, paths := c.String("output"), slices.Concat(c.Args().Slice(), c.StringSlice("silver"))
	if c.String("task") == "" || folder == "" || len(paths) == 0 {
		return usagef("train prepare needs --task, -o DIR and a file of labelled records; see '%s --help'", c.Command.HelpName)
	}
	options, err := trainingOptions(c)
	if err != nil {
		return err
	}
	request, err := newRequest(c, record.Task(strings.ToLower(c.String("task"))), c.String("schema"))
	if err != nil {
		return err
	}
	settings, err := request.Settings()
	if err != nil {
		return err
	}
	settings.Language = request.Language
	if err := checkTrainingFolder(c, folder, append(filesRead(c), paths...)); err != nil {
		return err
	}
	var sources []training.Source
	for i, path := range paths {
		records, err := gold.Load(path)
		if err != nil {
			return err
		}
		sources = append(sources, training.Source{Name: path, Records: records, Silver: i >= c.NArg()})
	}
	report, err := training.Prepare(c.Context, folder, settings, sources, options)
	if err == nil || errors.Is(err, training.ErrNothing) {
		report.Print(c.App.ErrWriter)
	}
	if err == nil {
		fmt.Fprintf(c.App.ErrWriter, "Wrote %s. 'chatie-local train run' tunes a model on it.\n", folder)
	}
	return err
}

func trainingOptions(c *cli.Context) (options training.Options, err error) {
	const maxWeight = 100
	options = training.Options{
		Floor: c.Float64("min-confidence"), MaxSilver: c.Int("max-silver"), CuratedWeight: c.Int("curated-weight"),
		Validation: c.Float64("validation"), Seed: c.Uint64("seed"),
	}
	switch {
	case !(options.Validation >= 0 && options.Validation <= 0.5):
		return options, usagef("--validation is a share from 0 to 0.5, such as 0.1")
	case options.MaxSilver < 0 || options.CuratedWeight < 1 || options.CuratedWeight > maxWeight:
		return options, usagef("--max-silver is 0 or more, and --curated-weight from 1 to %d", maxWeight)
	}
	if options.Characters, err = rangeFlag(c, "characters"); err == nil {
		options.Triples, err = rangeFlag(c, "triples")
	}
	return options, err
}

func rangeFlag(c *cli.Context, name string) (training.Range, error) {
	from, to, _ := strings.Cut(c.String(name), "-")
	least, fromErr := strconv.Atoi(from)
	most, toErr := strconv.Atoi(to)
	if fromErr != nil || toErr != nil || least > most {
		return training.Range{}, usagef("--%s takes the least and the most, as in --%[1]s 2-15", name)
	}
	return training.Range{Least: least, Most: most}, nil
}

// checkTrainingFolder never lets an input be replaced, and anything else only on request.
func checkTrainingFolder(c *cli.Context, folder string, inputs []string) error {
	if info, err := os.Stat(folder); err != nil {
		return nil //nolint:nilerr // If it cannot be made either, that is the fault to report.
	} else if !info.IsDir() {
		return usagef("%s is a file; give -o a folder", folder)
	}
	for _, name := range training.Files {
		if err := refuseOverwrite(filepath.Join(folder, name), inputs); err != nil {
			return err
		}
	}
	if err := privatefile.RemoveLeftovers(folder); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if len(entries) > 0 && !c.Bool("overwrite") {
		return usagef("%s is not empty; choose a new folder, or add --overwrite", folder)
	}
	return err
}
