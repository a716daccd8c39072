package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"
)

func calibrateCommand() *cli.Command {
	return &cli.Command{
		Name:        "calibrate",
		Usage:       "fit confidences on all the examples, where a run by itself fits on a sample",
		UsageText:   "chatie-local -m MODEL calibrate ner|re|ee|kg --examples FILE [options]",
		Description: "Later runs with the same model, schema and examples use the fit.",
		Flags:       slices.Concat(modelFlags(), labelFlags(), without(askingFlags(), "no-fit", "strategy", "min-confidence")),
		Action:      runCalibrate,
	}
}

func runCalibrate(c *cli.Context) (err error) {
	taskName, err := taskOperand(c)
	if err != nil {
		return err
	}
	path, err := modelPath(c)
	if err != nil {
		return err
	}
	if !c.IsSet("examples") {
		return usagef("give the labelled records to fit on with --examples")
	}
	request, err := checkedRequest(c, taskName)
	if err != nil {
		return err
	}
	extractor, err := openModel(c, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, extractor.Close()) }()
	request.FitAll = true
	task, err := extractor.Prepare(c.Context, request)
	if err != nil {
		return err
	}
	settings := task.Settings()
	if !settings.Fitted {
		return errors.New("nothing was fitted: that takes a grammar and at least 40 labelled sentences")
	}
	fmt.Fprintf(c.App.ErrWriter, "Fitted. Items under a confidence of %.2f will be held back.\n", settings.MinConfidence)
	return nil
}
