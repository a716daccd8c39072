package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/access"
	"chatie-local/internal/eval/gold"
	"chatie-local/internal/server"
)

// maxBodyMiB is the most that one document can have.
const maxBodyMiB = 256

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:        "serve",
		Usage:       "keep the model loaded, and offer it over HTTP and on a web page",
		UsageText:   "chatie-local -m MODEL serve [--listen ADDR] [options]",
		Description: "SIGTERM or Ctrl-C finishes the requests under way, then exits with status 0.",
		Flags: slices.Concat(modelFlags(), []cli.Flag{
			&cli.StringFlag{Name: "listen", Value: "127.0.0.1:8420", Usage: "listen on `HOST:PORT`"},
			credentialsFlag(),
			&cli.IntFlag{Name: "max-body", Value: 32, Usage: "refuse a request of more than `MIB` mebibytes"},
			&cli.IntFlag{Name: "queue", Value: 128, Usage: "refuse a request while `N` are under way"},
			&cli.StringSliceFlag{Name: "schema", KeepSpace: true, Usage: "offer the schema in `FILE` beside the built-in ones, under its name or else its file's"},
			&cli.StringSliceFlag{Name: "examples", KeepSpace: true, Usage: "teach a schema the labelled records in `[NAME=]FILE`; with one --schema, NAME is not needed"},
		}, without(askingFlags(), "examples")),
		Action: runServe,
	}
}

func runServe(c *cli.Context) (err error) {
	// All that can be wrong with the command is found before the model loads.
	path, err := modelPath(c)
	if err != nil {
		return err
	}
	config, err := serverConfig(c)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.String("listen"))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	if config.Extractor, err = openModel(c, path); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, config.Extractor.Close()) }()
	web, err := server.New(c.Context, config)
	if err != nil {
		return err
	}
	scheme := "http"
	if config.Credentials != nil {
		scheme = "https"
	}
	fmt.Fprintf(c.App.ErrWriter, "Serving on %s://%s\n", scheme, listener.Addr())
	return web.Serve(c.Context, listener)
}

func serverConfig(c *cli.Context) (config server.Config, err error) {
	config = server.Config{MaxBodyBytes: int64(c.Int("max-body")) << 20, Queue: c.Int("queue"), Log: slog.New(slog.NewTextHandler(c.App.ErrWriter, nil))}
	switch _, _, err := net.SplitHostPort(c.String("listen")); {
	case c.Args().Present():
		return config, usagef("serve takes no arguments; clients send the task and the documents")
	case err != nil:
		return config, usagef("--listen needs a host and a port, as in 127.0.0.1:8420")
	case c.Int("max-body") < 1 || c.Int("max-body") > maxBodyMiB:
		return config, usagef("--max-body is from 1 to %d", maxBodyMiB)
	case config.Queue < 1:
		return config, usagef("--queue is at least 1")
	}
	if config.Credentials, err = access.ForServer(c.String("listen"), c.String("credentials")); err == nil {
		config.Catalogue, err = newCatalogue(c)
	}
	if err != nil {
		return config, usagef("%w", err)
	}
	return config, nil
}

func newCatalogue(c *cli.Context) (*server.Catalogue, error) {
	base := askingRequest(c)
	if err := useTuning(c, &base); err != nil {
		return nil, err
	}
	var offers []server.Offer
	if base.Tuning != nil && !c.IsSet("schema") {
		offers = []server.Offer{{Name: "adapter", Labels: base.Schema}}
	}
	for _, source := range c.StringSlice("schema") {
		labels, err := loadSchemaAndWarn(c, source)
		if err != nil {
			return nil, err
		}
		name := labels.Name
		if _, ontology, _ := strings.Cut(filepath.Base(source), "#"); name == source { // It has no name of its own.
			name = cmp.Or(ontology, strings.TrimSuffix(filepath.Base(source), filepath.Ext(source)))
		}
		offers = append(offers, server.Offer{Name: name, Labels: labels})
	}
	if err := addExamples(offers, c.StringSlice("examples")); err != nil {
		return nil, err
	}
	return server.NewCatalogue(base, offers)
}

func addExamples(offers []server.Offer, files []string) error {
	for _, path := range files {
		name, rest, _ := strings.Cut(path, "=")
		at := slices.IndexFunc(offers, func(offer server.Offer) bool { return strings.EqualFold(offer.Name, name) })
		switch {
		case at >= 0 && rest != "":
			path = rest
		case len(offers) == 1:
			at = 0
		default:
			return fmt.Errorf("--examples %s names no schema that --schema gave; write --schema clinical --examples clinical=FILE", path)
		}
		examples, err := gold.Load(path)
		if err != nil {
			return fmt.Errorf("--examples: %w", err)
		}
		offers[at].Examples = append(offers[at].Examples, examples...)
	}
	return nil
}
