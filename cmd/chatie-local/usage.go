package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/typo"
)

// setUsageHandlers gives the commands under a path their examples, and one way to report a wrong command line.
func setUsageHandlers(path string, commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = onUsageError
		command.HideHelpCommand = true // An input may be named "help".
		if command.Action == nil {
			command.Action = unknownCommand
		}
		if len(command.Subcommands) == 0 {
			command.CustomHelpTemplate = cli.CommandHelpTemplate + examplesHelp(path+command.Name)
		}
		setUsageHandlers(path+command.Name+" ", command.Subcommands)
	}
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	if name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: "); ok {
		return unknownFlag(c.Command.HelpName, name, flagNames(c.Command))
	}
	return usagef("%w; see '%s --help'", err, c.Command.HelpName)
}

func unknownFlag(command, flag string, choices []string) error {
	flag = dashed(strings.TrimLeft(flag, "-"))
	long := slices.DeleteFunc(choices, func(name string) bool { return !strings.HasPrefix(name, "--") })
	return usagef("%s has no flag %s; %s", command, flag, typo.Hint(flag, long, "see '"+command+" --help'"))
}

func unknownCommand(c *cli.Context) error {
	help := "see '" + c.Command.HelpName + " --help'"
	if !c.Args().Present() {
		return usagef("a command is needed; %s", help)
	}
	return usagef("there is no command %q; %s", c.Args().First(), typo.Hint(c.Args().First(), commandNames(c.Command), help))
}

func commandNames(parent *cli.Command) (names []string) {
	for _, command := range parent.VisibleCommands() {
		names = append(names, command.Name)
	}
	return names
}

func flagNames(command *cli.Command) (names []string) {
	for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
		for _, name := range flag.Names() {
			names = append(names, dashed(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
