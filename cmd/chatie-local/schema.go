package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"chatie-local/record"
	"chatie-local/schema"
)

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name:  "schema",
		Usage: "list, print and check schemas",
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the built-in schemas", Action: runSchemaList},
			{Name: "show", Usage: "print a schema as YAML, to read or to start your own from", ArgsUsage: "NAME|FILE", Action: runSchemaShow},
			{Name: "check", Usage: "report a schema's faults, or what it holds", ArgsUsage: "FILE", Action: runSchemaCheck},
		},
	}
}

func runSchemaList(c *cli.Context) error {
	if c.Args().Present() {
		return usagef("schema list takes no arguments; 'schema show NAME' prints one schema")
	}
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tTASKS\tDESCRIPTION")
	for _, name := range schema.Builtin() {
		s, err := schema.Load(name)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", name, supportedTasks(s), s.Description)
	}
	return table.Flush()
}

func runSchemaShow(c *cli.Context) error {
	if c.NArg() != 1 {
		return usagef("schema show takes one name or file; 'schema list' gives the names")
	}
	s, err := loadSchemaAndWarn(c, c.Args().First())
	if err != nil {
		return err
	}
	text, err := s.YAML()
	if err != nil {
		return err
	}
	_, err = c.App.Writer.Write(text)
	return err
}

func runSchemaCheck(c *cli.Context) error {
	if c.NArg() != 1 {
		return usagef("schema check takes one file")
	}
	path := c.Args().First()
	ontologies, err := schema.Ontologies(path)
	if err != nil {
		return usagef("%w", err)
	}
	if ontologies == nil {
		return checkSchema(c, path)
	}
	for _, name := range ontologies {
		if err := checkSchema(c, path+"#"+name); err != nil {
			return err
		}
	}
	return nil
}

func checkSchema(c *cli.Context, nameOrPath string) error {
	s, err := loadSchemaAndWarn(c, nameOrPath)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.App.Writer, "%s: ok for %s (entity types: %d, relations: %d, events: %d, attributes: %d, examples: %d)\n",
		nameOrPath, supportedTasks(s), len(s.EntityTypes), len(s.Relations), len(s.Events), len(s.Attributes), len(s.Examples))
	return err
}

// loadSchemaAndWarn loads a schema, and prints its warnings.
func loadSchemaAndWarn(c *cli.Context, nameOrPath string) (*schema.Schema, error) {
	s, err := schema.Load(nameOrPath)
	if err != nil {
		return nil, usagef("%w", err)
	}
	for _, warning := range s.Warnings {
		fmt.Fprintln(c.App.ErrWriter, "chatie-local: warning:", warning)
	}
	return s, nil
}

func supportedTasks(s *schema.Schema) string {
	var supported []string
	for _, task := range []record.Task{record.NER, record.RE, record.EE, record.KG} {
		if s.Supports(task) == nil {
			supported = append(supported, string(task))
		}
	}
	return strings.Join(supported, " ")
}
