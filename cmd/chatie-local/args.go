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
		case isFlag(arg):
			// An unknown flag's value would be taken for the command.
			if name, _, _ := strings.Cut(arg, "="); len(path) == 0 && !isAppFlag(name) && findFlag(app.Commands, name) == nil {
				return nil, unknownFlag(app.Name, name, append(flagNames(allFlags(app.Commands)), "--version"))
			}
			flags = append(flags, arg)
			if takesValue(findFlag(app.Commands, arg)) {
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

// without leaves out the named flags, which a command could not honour.
func without(flags []cli.Flag, names ...string) []cli.Flag {
	return slices.DeleteFunc(flags, func(flag cli.Flag) bool { return slices.Contains(names, flag.Names()[0]) })
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func isAppFlag(arg string) bool {
	return slices.Contains(slices.Concat(cli.HelpFlag.Names(), cli.VersionFlag.Names()), strings.TrimLeft(arg, "-"))
}

// allFlags is a command with the flags of all the given ones. A flag's name means the same on every command.
func allFlags(commands []*cli.Command) *cli.Command {
	all := &cli.Command{}
	for _, command := range commands {
		all.Flags = slices.Concat(all.Flags, command.Flags, allFlags(command.Subcommands).Flags)
	}
	return all
}

// findFlag returns nil if no command has the flag that arg names.
func findFlag(commands []*cli.Command, arg string) cli.Flag {
	for _, flag := range allFlags(commands).Flags {
		if slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool {
	described, ok := flag.(cli.DocGenerationFlag)
	return ok && described.TakesValue()
}
