package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	chatie "chatie-local"
	"chatie-local/internal/queue"
)

func coordinateFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "coordinate", Usage: "share the work with workers that join at `HOST:PORT`"},
		&cli.StringFlag{Name: "nats", Usage: "share the work through the NATS server at `URL`"},
		credentialsFlag(),
		&cli.BoolFlag{Name: "no-worker", Usage: "when sharing, run no worker on this machine"},
		&cli.DurationFlag{Name: "worker-timeout", Value: 30 * time.Second, Usage: "give a worker's work to others once it is silent for `DURATION`", Action: checkTimeout},
		patienceFlag(),
	}
}

// endpointOf reads an address that came with a flag: --coordinate embeds its server.
func endpointOf(c *cli.Context, flag, address string) (queue.Endpoint, error) {
	if flag == "coordinate" {
		return queue.Embedded(address, c.String("credentials"))
	}
	return queue.Remote(address, c.String("credentials"))
}

// sharingFlag is the flag that makes a run use several machines, or "" for a local run.
func sharingFlag(c *cli.Context) (string, error) {
	given := slices.DeleteFunc([]string{"coordinate", "nats"}, func(name string) bool { return !c.IsSet(name) })
	switch {
	case len(given) > 1:
		return "", usagef("give --coordinate or --nats, not both")
	case len(given) == 1 && c.Bool("trace"):
		return "", usagef("--trace shows only this process's conversations; leave out --%s to use it", given[0])
	case len(given) == 1:
		return given[0], nil
	}
	for _, flag := range coordinateFlags() {
		if name := flag.Names()[0]; c.IsSet(name) {
			return "", usagef("--%s is for a run on several machines; add --coordinate or --nats", name)
		}
	}
	return "", nil
}

// coordinator is a run's part in sharing its work.
type coordinator struct {
	*queue.Coordinator
	flag string
}

// openCoordinator returns nil for a local run.
func openCoordinator(c *cli.Context) (*coordinator, error) {
	flag, err := sharingFlag(c)
	if flag == "" {
		return nil, err
	}
	endpoint, err := endpointOf(c, flag, c.String(flag))
	if err != nil {
		return nil, err
	}
	opened, err := queue.Open(c.Context, endpoint, c.Duration("worker-timeout"), func(news string) { sayOverBar(c, news) })
	if err != nil {
		return nil, err
	}
	return &coordinator{opened, flag}, nil
}

func sayOverBar(c *cli.Context, news string) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		news = "\r\x1b[K" + news
	}
	fmt.Fprintln(c.App.ErrWriter, news)
}

// lead runs the batch on the workers. This machine's is a process of its own, so that a document which crashes it cannot end the run.
func (co *coordinator) lead(c *cli.Context, run *batch, extractor *chatie.Extractor) error {
	if err := co.Lead(run.task, identityOf(extractor.Model())); err != nil {
		return err
	}
	if err := extractor.Close(); err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "Waiting for workers at %s.\n", co.Endpoint)
	ctx, cancel := context.WithCancelCause(c.Context)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if !c.Bool("no-worker") {
			if err := keepWorker(ctx, c, co.workerArguments(c)); err != nil {
				cancel(err)
			}
		}
	}()
	err := run.write(ctx, c, co)
	cancel(nil)
	<-stopped
	return err
}

func (co *coordinator) workerArguments(c *cli.Context) []string {
	arguments := []string{"worker", "--join", co.Endpoint.String(), "--child-of", co.flag}
	for _, flag := range append(modelFlags(), credentialsFlag(), patienceFlag()) {
		name := flag.Names()[0]
		value := c.Value(name)
		if list, isList := value.(cli.StringSlice); isList && c.IsSet(name) {
			value = list.Value()[0] // modelPath has refused a second.
		}
		if c.IsSet(name) {
			arguments = append(arguments, fmt.Sprintf("--%s=%v", name, value))
		}
	}
	return arguments
}

// keepWorker starts a worker again whenever it dies. Only one that cannot join at the first try ends the run.
func keepWorker(ctx context.Context, c *cli.Context, arguments []string) error {
	for first := true; ; first = false {
		joined, end := runChild(ctx, arguments)
		switch {
		case ctx.Err() != nil:
			return nil
		case joined:
			sayOverBar(c, fmt.Sprintf("This machine's worker ended (%s). Starting it again.", end))
		case first:
			return fmt.Errorf("this machine's worker could not start (%s); mend that, or add --no-worker", end)
		default:
			sayOverBar(c, fmt.Sprintf("This machine's worker could not start again (%s). The run goes on without it.", end))
			return nil
		}
	}
}

// runChild says in words how the worker ended, since its exit status must not become this run's.
func runChild(ctx context.Context, arguments []string) (joined bool, end string) {
	program, err := os.Executable()
	if err != nil {
		return false, err.Error()
	}
	var said bytes.Buffer
	worker := exec.CommandContext(ctx, program, arguments...)
	worker.Args[0], worker.Stdout, worker.Stderr = os.Args[0], &said, os.Stderr
	worker.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for the coordinator, which then ends the worker.
	if _, err = worker.StdinPipe(); err == nil {
		err = worker.Run()
	}
	if err == nil {
		return said.Len() > 0, "it was stopped"
	}
	return said.Len() > 0, err.Error()
}
