package main

import "github.com/urfave/cli/v2"

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:  "train",
		Usage: "tune a model on your own labels, for use with --lora",
		Subcommands: []*cli.Command{
			trainSetupCommand(),
			trainPrepareCommand(),
			trainRunCommand(),
		},
	}
}
