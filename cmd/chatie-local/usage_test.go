package main

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// eachLeaf visits the commands that do something, with their paths.
func eachLeaf(path string, commands []*cli.Command, visit func(path string, command *cli.Command)) {
	for _, command := range commands {
		if len(command.Subcommands) == 0 && !command.Hidden {
			visit(path+command.Name, command)
		}
		eachLeaf(path+command.Name+" ", command.Subcommands, visit)
	}
}

var shellWord = regexp.MustCompile(`'[^']*'|\S+`)

// parse reads a command line without running it, and returns the command that it reached and what was printed.
func parse(t *testing.T, line string) (reached, printed string) {
	t.Helper()
	var output bytes.Buffer
	app := newApp()
	app.Writer = &output
	eachLeaf("", app.Commands, func(path string, command *cli.Command) {
		command.Action = func(*cli.Context) error { reached = path; return nil }
		for _, flag := range command.Flags {
			if named, ok := flag.(*cli.StringFlag); ok {
				named.Action = nil // It would open the file.
			}
		}
	})
	line, _, _ = strings.Cut(line, " >")
	args, err := flagsAfterCommand(app, shellWord.FindAllString(line, -1))
	if err == nil {
		err = app.Run(args)
	}
	if err != nil {
		t.Errorf("%s: %v", line, err)
	}
	return reached, output.String()
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	eachLeaf("", commands(), func(path string, _ *cli.Command) {
		if _, help := parse(t, "chatie-local "+path+" --help"); !strings.Contains(help, "EXAMPLES:\n   chatie-local ") {
			t.Errorf("%q needs an entry in examples.go", path)
		}
	})
	for path, lines := range examples {
		for _, line := range lines {
			if reached, _ := parse(t, line); reached != path && path != "" {
				t.Errorf("%s runs %q, not %q", line, reached, path)
			}
		}
	}
}

func TestBashCompletes(t *testing.T) {
	t.Setenv("CHATIE_MODEL_DIR", t.TempDir())
	for typed, want := range map[string]string{
		"mod": "models", "-m ner sch": "schema", "schema s": "show", "completion ''": "bash zsh fish", "ner a.txt --min": "--min-confidence",
		"ner --schema con": "contract conllpp", "models pull qwen3": "qwen3-8b qwen3-4b", "eval k": "kg", "eval ner k": "", "ner -o ''": "", "-m q": "",
	} {
		script := `source <(chatie-local completion bash); COMP_WORDS=(chatie-local ` + typed + `)
			COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _chatie_local; echo -n "${COMPREPLY[*]}"`
		if got, err := exec.CommandContext(t.Context(), "bash", "-c", script).CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", typed, got, err, want)
		}
	}
}
