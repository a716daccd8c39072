package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/trainer"
	"chatie-local/internal/training"
)

func trainRunCommand() *cli.Command {
	const bySize = "by the model's size"
	// The adapter is this command's output, so it takes no --lora.
	runsOn := without(modelFlags(), "lora", "gpu")
	return &cli.Command{
		Name:        "run",
		Usage:       "tune an adapter on a prepared folder, and score it against the untuned model",
		UsageText:   "chatie-local -m MODEL train run --base FOLDER -o ADAPTER.gguf [options] DIR",
		Description: "It needs 'train setup' once. After an interruption, the same command resumes. See docs/fine-tuning.md.",
		Flags: slices.Concat(runsOn, []cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "train from `FOLDER`, which holds the same model as safetensors"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the adapter to `FILE`"},
			&cli.BoolFlag{Name: "overwrite", Usage: "replace an existing adapter, and the checkpoints of a different run"},
			&cli.StringFlag{Name: "gpu", Usage: "train on card `N` alone, from 0, or on the CPU with 'none'", DefaultText: "every card"},
			&cli.IntFlag{Name: "epochs", Usage: "go through the data `N` times", DefaultText: bySize},
			&cli.IntFlag{Name: "max-steps", Usage: "take at most `N` steps", DefaultText: "no limit"},
			&cli.Float64Flag{Name: "learning-rate", Usage: "let the learning rate peak at `X`", DefaultText: bySize},
			&cli.IntFlag{Name: "rank", Usage: "give the adapter rank `N`", DefaultText: bySize},
			&cli.BoolFlag{Name: "keep-work", Usage: "keep the work folder, which holds the adapter in PEFT's format"},
			&cli.IntFlag{Name: "limit", Value: 200, Usage: "score on at most `N` validation records, or on all with 0"},
			&cli.BoolFlag{Name: "no-score", Usage: "write the adapter without scoring it"},
			&cli.StringFlag{Name: "examples", Usage: "score the untuned model with the labelled records in `FILE`", DefaultText: "the schema's examples"},
			&cli.BoolFlag{Name: "no-fit", Usage: "show it those examples, but fit no confidences on them"},
		}),
		Action: runTrainRun,
	}
}

func runTrainRun(c *cli.Context) (err error) {
	options, err := trainerOptions(c)
	if err != nil {
		return err
	}
	comparison, err := newComparison(c, options.Prepared)
	if err != nil {
		return err
	}
	run, err := trainer.Start(c.Context, options)
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, run.Close(err != nil || c.Bool("keep-work")))
		if c.Err() != nil {
			fmt.Fprintln(c.App.ErrWriter, "The same command resumes from the last checkpoint.")
		}
	}()
	if err := run.Train(c.Context); err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "Wrote %s. Use it with --lora.\n", options.Output)
	if err := comparison.run(c, options.Model, options.Output); err != nil {
		return fmt.Errorf("the adapter is written but not scored, and the same command would only score it: %w", err)
	}
	return nil
}

func trainerOptions(c *cli.Context) (options trainer.Options, err error) {
	const maxRank, maxEpochs = 1024, 1000
	options = trainer.Options{
		Base: c.String("base"), Output: c.String("output"), GPU: c.String("gpu"), Overwrite: c.Bool("overwrite"), Log: c.App.ErrWriter,
		Settings: trainer.Settings{Epochs: c.Int("epochs"), Rank: c.Int("rank"), MaxSteps: c.Int("max-steps"), LearningRate: c.Float64("learning-rate")},
	}
	if options.Base == "" || options.Output == "" || options.Output == "-" || c.NArg() != 1 {
		return options, usagef("train run needs --base FOLDER, -o ADAPTER.gguf and one folder from 'train prepare'; see '%s --help'", c.Command.HelpName)
	}
	for flag, most := range map[string]int{"epochs": maxEpochs, "rank": maxRank, "max-steps": math.MaxInt32} {
		if c.IsSet(flag) && (c.Int(flag) < 1 || c.Int(flag) > most) {
			return options, usagef("--%s takes a number from 1 to %d", flag, most)
		}
	}
	if inRange := 0 < options.LearningRate && options.LearningRate < 1; c.IsSet("learning-rate") && !inRange {
		return options, usagef("--learning-rate takes a number between 0 and 1, such as 2e-4")
	}
	if options.Model, err = modelPath(c); err != nil {
		return options, err
	}
	if options.Prepared, err = trainer.ReadPrepared(c.Args().First()); err != nil {
		return options, err
	}
	read := filesRead(c, options.Model)
	for _, name := range training.Files {
		read = append(read, options.Prepared.Path(name))
	}
	return options, refuseOverwrite(options.Output, read)
}
