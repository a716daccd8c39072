package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/selftest"
	"chatie-local/models"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:      "doctor",
		Usage:     "check that a model fits this machine, and that forked batches compute what plain sequences do",
		UsageText: "chatie-local -m MODEL doctor [--gpu N]",
		Flags:     modelFlags(),
		Action:    runDoctor,
	}
}

func runDoctor(c *cli.Context) error {
	path, err := modelPath(c)
	if err != nil {
		return err
	}
	model, err := models.Open(c.Context, path, modelOptions(c))
	if err != nil {
		return err
	}
	defer model.Close()
	w := c.App.Writer
	fmt.Fprintf(w, "Model:    %s\nDevice:   %s\nCache:    %d x %d tokens\n", model.Name, model.Device, len(model.Backends), model.Limits.Cells)
	if model.Warning != "" {
		fmt.Fprintln(w, "Warning: ", model.Warning)
	}
	offloaded, layers := model.Offloaded()
	if layers > 0 {
		fmt.Fprintf(w, "Layers:   %d of %d on the GPU\n", offloaded, layers)
	}
	sound := offloaded == layers
	for _, backend := range model.Backends {
		result, err := selftest.Run(c.Context, backend, model.Chat, model.Limits)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "Forking:  moves %d rows of logits by at most %.2f%%; a change of batch size by %.2f%%, and another text by %.0f%%\n",
			result.Rows, 100*result.Worst, 100*result.Rounding, 100*result.Control)
		sound = sound && result.OK()
	}
	fmt.Fprintf(w, "Memory:   %.1f GB after full batches\n", float64(model.UsedBytes())/1e9)
	if !sound {
		return errors.New("the model does not compute correctly here; update the GPU driver, or run with --gpu none")
	}
	fmt.Fprintln(w, "All is well.")
	return nil
}
