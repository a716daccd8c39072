package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/internal/queue"
	"chatie-local/internal/version"
	"chatie-local/tasks"
)

// leastTimeout leaves room for several heartbeats.
const leastTimeout = 100 * time.Millisecond

func workerCommand() *cli.Command {
	return &cli.Command{
		Name:      "worker",
		Usage:     "lend this machine's model to runs that another coordinates",
		UsageText: "chatie-local -m MODEL worker --join URL [--credentials DIR]",
		Description: "It waits for a run, works in it, and waits for the next, until it is stopped.\n" +
			"Exit status: 0 stopped; 1 its model or the connection's security failed; 2 wrong usage, or refused by the coordinator.",
		Flags: append(modelFlags(),
			&cli.StringFlag{Name: "join", Usage: "work for the coordinator or NATS server at `URL`, or HOST:PORT"},
			credentialsFlag(), patienceFlag(),
			// A coordinator gives its own worker the name of the flag that the address came from.
			&cli.StringFlag{Name: "child-of", Hidden: true},
		),
		Action: runWorker,
	}
}

func patienceFlag() cli.Flag {
	return &cli.DurationFlag{Name: "patience", Value: 15 * time.Minute, Usage: "end a worker whose model finishes nothing for `DURATION`", Action: checkTimeout}
}

func checkTimeout(_ *cli.Context, timeout time.Duration) error {
	if timeout < leastTimeout {
		return usagef("a timeout of %v is too short; give at least %v", timeout, leastTimeout)
	}
	return nil
}

func identityOf(model chatie.Model) queue.Identity {
	return queue.Identity{Program: version.String(), Revision: tasks.Revision, Model: model.Name, Digest: model.Digest}
}

func runWorker(c *cli.Context) error {
	if !c.IsSet("join") || c.Args().Present() {
		return usagef("give the coordinator's address as --join HOST:PORT, and no inputs")
	}
	path, err := modelPath(c)
	if err != nil {
		return err
	}
	endpoint, err := endpointOf(c, c.String("child-of"), c.String("join"))
	if err != nil {
		return err
	}
	worker := queue.Worker{
		Endpoint: endpoint, Patience: c.Duration("patience"),
		Joined:  func() { fmt.Fprintf(c.App.ErrWriter, "Joined the run at %s.\n", endpoint) },
		Waiting: func(reason error) { fmt.Fprintf(c.App.ErrWriter, "Waiting for a run at %s: %v.\n", endpoint, reason) },
	}
	if c.IsSet("child-of") {
		c.Context, c.App.ErrWriter = untilParentEnds(c.Context), io.Discard
		worker.Joined = func() { fmt.Fprintln(c.App.Writer, "joined") }
	}
	// The model is left to the process's end, since closing would wait for one that is stuck.
	extractor, err := openModel(c, path)
	if err != nil {
		return err
	}
	worker.Model, worker.Identity = extractor.Model(), identityOf(extractor.Model())
	return worker.Work(c.Context)
}

// untilParentEnds relies on standard input being a pipe that only the parent holds.
func untilParentEnds(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	return ctx
}
