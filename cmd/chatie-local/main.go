// Command chatie-local extracts entities, relations, events and knowledge graphs with a local model.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/internal/version"
	"chatie-local/record"
)

func main() { os.Exit(run(chatie.Open)) }

func run(open opener) (status int) {
	debug.SetGCPercent(50) // Memory is better spent on the model, and the collector's time is nothing beside the model's.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C kills at once.
	app := newApp()
	app.Metadata = map[string]any{"opener": open}
	args, err := flagsAfterCommand(app, os.Args)
	if err == nil {
		err = app.RunContext(ctx, args)
	}
	if err != nil && ctx.Err() != nil {
		err = errInterrupted
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "chatie-local:", err)
	}
	return exitStatus(err)
}

func commands() []*cli.Command {
	return []*cli.Command{
		extractCommand(record.NER, "find entities"),
		extractCommand(record.RE, "find relations"),
		extractCommand(record.EE, "find events and their arguments"),
		extractCommand(record.KG, "find a knowledge graph: entities, and triples between them"),
		evalCommand(),
		calibrateCommand(),
		grammarCommand(),
		modelsCommand(),
		doctorCommand(),
		completionCommand(),
		schemaCommand(),
		scoreCommand(),
		exportCommand(),
		reviewCommand(),
		serveCommand(),
		trainCommand(),
		workerCommand(),
		credentialsCommand(),
	}
}

func newApp() *cli.App {
	app := &cli.App{
		Name:                      "chatie-local",
		Usage:                     "find entities, relations and events in documents, with a model on this machine",
		UsageText:                 "chatie-local -m MODEL ner|re|ee|kg [options] INPUT...\nchatie-local COMMAND [options]",
		Version:                   version.String(),
		CustomAppHelpTemplate:     cli.AppHelpTemplate + examplesHelp(""),
		Commands:                  commands(),
		Action:                    unknownCommand,
		OnUsageError:              onUsageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // Only main exits.
		DisableSliceFlagSeparator: true,                         // File names may hold commas.
	}
	setUsageHandlers("", app.Commands)
	return app
}
