package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/hub"
	"chatie-local/internal/installed"
	"chatie-local/internal/selftest"
	"chatie-local/internal/version"
	"chatie-local/models"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:      "doctor",
		Usage:     "report on this machine and what to fix; with a model, check that it is whole, fits and computes correctly",
		UsageText: "chatie-local doctor [-m MODEL] [--gpu N]",
		Flags:     without(modelFlags(), "prefix-cache"),
		Action:    runDoctor,
	}
}

func runDoctor(c *cli.Context) error {
	if c.Args().Present() {
		return usagef("doctor takes no arguments; name a model with -m")
	}
	w, machine := c.App.Writer, models.Inspect()
	reportMachine(w, machine)
	if machine.Fault != nil {
		return machine.Fault
	}
	switch path, err := modelPath(c); {
	case errors.Is(err, errNoModel):
		fmt.Fprintln(w, "Model:    not tested; name one with -m. 'chatie-local models list' shows which fit.")
	case err != nil:
		return err
	default:
		if err := checkModel(c, path); err != nil {
			return err
		}
	}
	if len(machine.Advice) == 0 {
		fmt.Fprintln(w, "All is well.")
	}
	return nil
}

func reportMachine(w io.Writer, machine models.Machine) {
	fmt.Fprintf(w, "Program:  %s\n", version.String())
	fmt.Fprintf(w, "Backends: %s, from %s\n", cmp.Or(strings.Join(machine.BackEnds, " and "), "none"), installed.Lib())
	fmt.Fprintf(w, "CPU:      %s, %d threads\n", machine.CPU, machine.Threads)
	fmt.Fprintf(w, "Using:    %s\n", cmp.Or(strings.Join(machine.Instructions, " "), "the CPU's basic instructions"))
	fmt.Fprintf(w, "Memory:   %s free\n", gigabytes(machine.FreeBytes))
	fmt.Fprintf(w, "Driver:   %s\n", cmp.Or(machine.Driver, "none from NVIDIA"))
	for number, gpu := range machine.GPUs {
		fmt.Fprintf(w, "GPU %d:    %s, %s free\n", number, gpu.Name, gigabytes(gpu.FreeBytes))
	}
	if len(machine.GPUs) == 0 {
		fmt.Fprintln(w, "GPU:      none usable")
	}
	for _, advice := range machine.Advice {
		fmt.Fprintf(w, "To fix:   %s\n", advice)
	}
}

func checkModel(c *cli.Context, name string) error {
	path, err := models.Locate(name)
	if err != nil {
		return err
	}
	w := c.App.Writer
	for _, part := range models.Parts(path) {
		checked, err := hub.Verify(c.Context, part)
		if err != nil {
			return err
		}
		if checked {
			fmt.Fprintf(w, "Checksum: right for %s\n", part)
		}
	}
	model, err := models.Open(c.Context, path, modelOptions(c))
	if err != nil {
		return err
	}
	defer model.Close()
	fmt.Fprintf(w, "Model:    %s\nDevice:   %s\nCache:    %d x %d tokens\n", model.Name, model.Device, len(model.Backends), model.Limits.Cells)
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
		fmt.Fprintf(w, "Forking:  moves %d rows of logits by at most %.2f%%; rounding alone by %.2f%%, and another text by %.0f%%\n",
			result.Rows, 100*result.Worst, 100*result.Rounding, 100*result.Control)
		sound = sound && result.OK()
	}
	fmt.Fprintf(w, "Taken:    %s after full batches\n", gigabytes(model.UsedBytes()))
	if !sound {
		return errors.New("the model does not compute correctly here; update the GPU driver, or run with --gpu none")
	}
	return nil
}
