// Command compare times chatie-local beside llama-server and LangExtract, on one model in one run.
// docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"

	"github.com/urfave/cli/v2"

	"chatie-local/engine"
	"chatie-local/models"
)

// bench is the settings of a run, and the model that our own contenders share.
type bench struct {
	modelPath, tools, program, python string
	sentences                         int
	replay, fit                       bool
	peers, forms, ignoredRoles        []string
	sweep                             []setting
	model                             *models.Model
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := (&cli.App{
		Name: "compare", Usage: "time chatie-local beside its peers", Action: run,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "model", Required: true, Usage: "the GGUF's `PATH`"},
			&cli.StringFlag{Name: "tools", Required: true, Usage: "the `FOLDER` of llama-server and llama-bench"},
			&cli.StringFlag{Name: "program", Value: "bin/chatie-local", Usage: "the command's `PATH`"},
			&cli.StringFlag{Name: "python", Value: "python3", Usage: "a `PYTHON` that has bench/requirements.txt"},
			&cli.StringSliceFlag{Name: "work", Value: cli.NewStringSlice("ner", "ner-48", "re", "ee", "kg"),
				Usage: "generated `WORK`, or TASK:FOLDER[#ONTOLOGY] for a folder with labels.json, train.jsonl and dev.jsonl"},
			&cli.StringSliceFlag{Name: "forms", Value: cli.NewStringSlice(manyShort, oneLong, oneSentence), Usage: "the `FORMS` of input"},
			&cli.StringSliceFlag{Name: "peers", Value: cli.NewStringSlice(allPeers...), Usage: "the `CONTENDERS`"},
			&cli.StringSliceFlag{Name: "sweep", Usage: "llama-server's `SETTINGS`, each SLOTS[+unified][+ngram][+plain]", DefaultText: "a few that suit the device"},
			&cli.IntFlag{Name: "sentences", Value: 40, Usage: "use `N` records of each work"},
			&cli.StringSliceFlag{Name: "ignore-roles", Usage: "leave these `ROLES` out of F1"},
			&cli.BoolFlag{Name: "fit", Usage: "fit our confidences on the examples first, untimed; not with same-prompts or command"},
			&cli.BoolFlag{Name: "replay", Usage: "make the model follow the gold answers, so that one with random weights can be timed"},
			&cli.StringFlag{Name: "out", Value: "bench/out", Usage: "write results.json, results.md and results.svg to `FOLDER`"},
		},
	}).RunContext(ctx, os.Args)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func run(c *cli.Context) (err error) {
	b := &bench{
		modelPath: c.String("model"), tools: c.String("tools"), program: c.String("program"), python: c.String("python"),
		sentences: c.Int("sentences"), replay: c.Bool("replay"), peers: c.StringSlice("peers"), forms: c.StringSlice("forms"),
		ignoredRoles: c.StringSlice("ignore-roles"), fit: c.Bool("fit"),
	}
	if b.fit && (b.replay || slices.Contains(b.peers, samePrompts) || slices.Contains(b.peers, command)) {
		return errors.New("--fit needs a real model, and --peers without same-prompts and command")
	}
	for _, name := range slices.Concat(b.peers, b.forms) {
		if !slices.Contains(append([]string{manyShort, oneLong, oneSentence}, allPeers...), name) {
			return fmt.Errorf("there is no peer or form %q; see --help", name)
		}
	}
	if b.model, err = models.Open(c.Context, b.modelPath, models.Options{}); err != nil {
		return err
	}
	defer b.model.Close()
	if b.sweep, err = parseSweep(c.StringSlice("sweep"), b.onGPU()); err != nil {
		return err
	}
	results := report{Model: b.model.Name, Device: b.model.Device, Replayed: b.replay}
	for _, name := range c.StringSlice("work") {
		w, err := b.newWork(name)
		if err != nil {
			return err
		}
		rows, err := b.measure(c.Context, w)
		results.Rows = append(results.Rows, rows...)
		if err = errors.Join(err, results.save(c.String("out"))); err != nil { // Each work is saved as it ends.
			return err
		}
	}
	fmt.Print(results.table())
	return nil
}

func (b *bench) onGPU() bool {
	_, layers := b.model.Offloaded()
	return layers > 0
}

func (b *bench) chat() *engine.Chat { return b.model.Chat }
