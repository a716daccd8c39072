package main

import (
	"github.com/urfave/cli/v2"

	chatie "chatie-local"
)

// loraFlag checks its file before any command starts on its work.
func loraFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "lora", Usage: "apply the adapter in `FILE`, from 'train run', and use its schema and prompt",
		Action: func(_ *cli.Context, path string) error {
			if path == "" {
				return usagef("--lora names no file; give the adapter's, or leave the flag out")
			}
			_, err := chatie.ReadTuning(path)
			return err
		},
	}
}

// useTuning lets a request be checked against --lora before the model loads.
func useTuning(c *cli.Context, request *chatie.Request) (err error) {
	if request.Tuning, err = chatie.ReadTuning(c.String("lora")); request.Tuning != nil && request.Schema == nil {
		request.Schema, err = request.Tuning.Labels()
	}
	return err
}
