package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/trainer"
)

func trainSetupCommand() *cli.Command {
	return &cli.Command{
		Name:        "setup",
		Usage:       "install the Python environment that 'train run' needs, and nothing else does",
		UsageText:   "chatie-local train setup [--wheels DIR | --download DIR]",
		Description: "Without --wheels, pip fetches the pinned packages from its package index.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "wheels", Usage: "install from the wheels in `DIR`, with no network"},
			&cli.StringFlag{Name: "download", Usage: "install nothing, and save the wheels in `DIR` for a machine with no network"},
		},
		Action: runTrainSetup,
	}
}

func runTrainSetup(c *cli.Context) error {
	if c.NArg() > 0 || c.IsSet("wheels") && c.IsSet("download") || c.IsSet("download") && c.String("download") == "" {
		return usagef("train setup takes either --wheels DIR or --download DIR, or nothing")
	}
	if c.IsSet("download") {
		return trainer.Download(c.Context, c.String("download"), c.App.ErrWriter)
	}
	if info, err := os.Stat(c.String("wheels")); c.IsSet("wheels") && (err != nil || !info.IsDir()) {
		return usagef("--wheels %s is not a folder; fill one with 'train setup --download DIR' on a machine with a network", c.String("wheels"))
	}
	folder, err := trainer.Setup(c.Context, c.String("wheels"), c.App.ErrWriter)
	if err == nil {
		fmt.Fprintf(c.App.ErrWriter, "Installed the trainer in %s.\n", folder)
	}
	return err
}
