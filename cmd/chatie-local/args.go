package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsAfterCommand reorders a command line into command, flags, operands: the only order that
// urfave/cli reads. Users may put flags anywhere.
func flagsAfterCommand(app *cli.App, args []string) ([]string, error) {
	var path, flags, operands []string
	commands := app.Commands
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		arg := rest[0]
		named := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
		switch {
		case arg == "--":
			return slices.Concat(args[:1], path, flags, []string{"--"}, operands, rest[1:]), nil
		case len(arg) > 1 && arg[0] == '-':
			flags = append(flags, arg)
			if takesValue(app.Commands, strings.TrimLeft(arg, "-")) {
				if rest = rest[1:]; len(rest) == 0 {
					return nil, usagef("%s needs a value", arg)
				}
				flags = append(flags, rest[0])
			}
		case named >= 0 && len(operands) == 0:
			path, commands = append(path, arg), commands[named].Subcommands
		default:
			operands = append(operands, arg)
		}
	}
	if len(path) == 0 && (len(operands) > 0 || !slices.ContainsFunc(flags, isAppFlag)) {
		flags = nil // The missing command is the fault to report, not its flags.
	}
	return slices.Concat(args[:1], path, flags, operands), nil
}

func isAppFlag(arg string) bool {
	return slices.Contains(cli.HelpFlag.Names(), strings.TrimLeft(arg, "-"))
}

// takesValue relies on a flag's name meaning the same on every command.
func takesValue(commands []*cli.Command, name string) bool {
	return slices.ContainsFunc(commands, func(command *cli.Command) bool {
		for _, flag := range command.Flags {
			if described, ok := flag.(cli.DocGenerationFlag); ok && slices.Contains(flag.Names(), name) {
				return described.TakesValue()
			}
		}
		return takesValue(command.Subcommands, name)
	})
}
