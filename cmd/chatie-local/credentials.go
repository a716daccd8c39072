package main

import (
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/access"
)

// credentialsFlag names the folder for access.ForServer and access.ForClient.
func credentialsFlag() cli.Flag {
	return &cli.StringFlag{Name: "credentials", Usage: "use TLS and the token from `DIR`, which 'credentials' makes; required off loopback"}
}

func credentialsCommand() *cli.Command {
	return &cli.Command{
		Name:        "credentials",
		Usage:       "make a TLS certificate and a token for a closed network",
		UsageText:   "chatie-local credentials -o DIR HOST...",
		Description: "HOST is each name or IP address under which other machines reach the one that listens.",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the four files to `DIR`"}},
		Action:      runCredentials,
	}
}

func runCredentials(c *cli.Context) error {
	folder := c.String("output")
	if folder == "" {
		return usagef("name a folder for the credentials with -o DIR")
	}
	expires, err := access.Make(folder, c.Args().Slice())
	if err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "Made credentials in %s, valid until %s. Other machines need only %s and %s.\n",
		folder, expires.Format(time.DateOnly), access.AuthorityFile, access.TokenFile)
	return nil
}
