package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"chatie-local/models"
	"chatie-local/schema"
)

// Each script hands the words so far to "completion words", and offers files when that prints nothing.
// urfave/cli's own completion runs the command line being typed, which here could start an extraction.
const (
	bashCompletion = `_chatie_local() {
  mapfile -t COMPREPLY < <(chatie-local completion words -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _chatie_local chatie-local
`
	zshCompletion = `_chatie_local() {
  local -a found=(${(f)"$(chatie-local completion words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
compdef _chatie_local chatie-local
`
	fishCompletion = `function __chatie_local
    set -l typed (commandline -opc)
    set -l current (commandline -ct)
    chatie-local completion words -- $typed[2..] "$current" 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$current"
end
complete -c chatie-local -f -a '(__chatie_local)'
`
)

func completionCommand() *cli.Command {
	shell := func(name, script string) *cli.Command {
		return &cli.Command{Name: name, Usage: "print the script for " + name, Action: func(c *cli.Context) error {
			_, err := fmt.Fprint(c.App.Writer, script)
			return err
		}}
	}
	return &cli.Command{
		Name:  "completion",
		Usage: "print a script that makes a shell complete commands, flags, models and schemas",
		Subcommands: []*cli.Command{
			shell("bash", bashCompletion), shell("zsh", zshCompletion), shell("fish", fishCompletion),
			{Name: "words", Hidden: true, Action: runCompletionWords},
		},
	}
}

func runCompletionWords(c *cli.Context) error {
	words := c.Args().Slice()
	if len(words) == 0 {
		return nil
	}
	before, current := words[:len(words)-1], words[len(words)-1]
	for _, word := range candidates(c.App, before, current) {
		if strings.HasPrefix(word, current) {
			fmt.Fprintln(c.App.Writer, word)
		}
	}
	return nil
}

// candidates are the words that may follow those before.
func candidates(app *cli.App, before []string, current string) []string {
	command, path, operands := &cli.Command{Subcommands: app.Commands}, "", 0
	for i := 0; i < len(before); i++ {
		switch word := before[i]; {
		case isFlag(word):
			if flag := findFlag(app.Commands, word); takesValue(flag) {
				if i++; i == len(before) {
					return valuesOf(flag.Names()[0])
				}
			}
		case command.Command(word) != nil && operands == 0:
			command, path = command.Command(word), strings.TrimSpace(path+" "+word)
		default:
			operands++
		}
	}
	switch {
	case strings.HasPrefix(current, "-"):
		return flagNames(command)
	case operands > 0:
		return nil
	case len(command.Subcommands) > 0:
		return commandNames(command)
	}
	return valuesOf(path)
}

// valuesOf lists the names that a flag, or a command's first operand, may take.
func valuesOf(flagOrCommand string) (names []string) {
	switch flagOrCommand {
	case "schema", "schema show":
		return schema.Builtin()
	case "eval", "score", "calibrate", "grammar":
		return []string{"ner", "re", "ee", "kg"}
	case "models pull":
		for _, model := range models.Catalogue() {
			names = append(names, model.Name)
		}
	case "model":
		list, _ := models.List() // Files are offered instead.
		for _, model := range slices.DeleteFunc(list, func(l models.Listed) bool { return l.Present == 0 }) {
			names = append(names, model.Name)
		}
	}
	return names
}
