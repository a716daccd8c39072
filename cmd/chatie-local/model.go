package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/models"
)

// opener loads a model. Tests give the program one that returns a scripted model.
type opener func(ctx context.Context, path string, options chatie.Options) (*chatie.Extractor, error)

var errNoModel = usagef("name a model with -m, or set CHATIE_MODEL; 'chatie-local models list' recommends some")

// modelFlags are the flags that modelPaths and openModel read.
func modelFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "model", Aliases: []string{"m"}, KeepSpace: true, Usage: "run `MODEL`: a GGUF's path, or a name from 'models list'", DefaultText: "$CHATIE_MODEL"},
		loraFlag(),
		&cli.StringFlag{Name: "gpu", Usage: "run on card `N`, from 0, or on the CPU with 'none'", DefaultText: "the first card, if any"},
		&cli.IntFlag{Name: "context", Usage: "give the cache room for `TOKENS`", DefaultText: "sized to the device"},
		&cli.StringFlag{Name: "prefix-cache", Usage: "keep the encoded prompt and examples in `FOLDER`, so that the next run starts sooner"},
	}
}

func modelPaths(c *cli.Context) ([]string, error) {
	if paths := c.StringSlice("model"); len(paths) > 0 {
		return paths, nil
	}
	if path := os.Getenv("CHATIE_MODEL"); path != "" {
		return []string{path}, nil
	}
	return nil, errNoModel
}

func modelPath(c *cli.Context) (string, error) {
	paths, err := modelPaths(c)
	if err != nil {
		return "", err
	}
	if len(paths) > 1 {
		return "", usagef("give -m once; only eval compares models")
	}
	return paths[0], nil
}

// filesRead lists the files that a command's flags name, with every part of its models, so that no output replaces one.
func filesRead(c *cli.Context, modelNames ...string) []string {
	ontologyFile, _, _ := strings.Cut(c.String("schema"), "#")
	files := []string{c.String("schema"), ontologyFile, c.String("examples"), c.String("gold"), c.String("lora"), c.String("aliases")}
	for _, name := range modelNames {
		if path, err := models.Locate(name); err == nil { // Opening the model reports a failure.
			files = append(files, models.Parts(path)...)
		}
	}
	return files
}

func modelOptions(c *cli.Context) chatie.Options {
	return chatie.Options{Adapter: c.String("lora"), GPU: c.String("gpu"), Context: c.Int("context"), PrefixCache: c.String("prefix-cache")}
}

func openModel(c *cli.Context, path string) (*chatie.Extractor, error) {
	return openModelWith(c, path, modelOptions(c))
}

// openModelWith says in one line what the model runs on.
func openModelWith(c *cli.Context, path string, options chatie.Options) (*chatie.Extractor, error) {
	open, _ := c.App.Metadata["opener"].(opener)
	extractor, err := open(c.Context, path, options)
	if err != nil {
		return nil, err
	}
	model := extractor.Model()
	fmt.Fprintf(c.App.ErrWriter, "Running %s on %s, with a context of %d tokens.\n", model.Name, model.Device, model.Context)
	if model.Warning != "" {
		fmt.Fprintln(c.App.ErrWriter, model.Warning)
	}
	return extractor, nil
}
