package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const repository = "../.."

var (
	shellBlock  = regexp.MustCompile("(?ms)^```(?:sh|console)\n(.*?)^```$")
	commandLine = regexp.MustCompile(`(?m)^(?:\$ |bin/)?(chatie-local [^#&\n]*)`)
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\d -]`)
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func pages(t *testing.T) (paths []string) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		found, _ := filepath.Glob(filepath.Join(repository, pattern))
		if len(found) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		paths = append(paths, found...)
	}
	return paths
}

func TestEveryCommandInTheDocsParses(t *testing.T) {
	parsed := 0
	for _, path := range pages(t) {
		for _, block := range shellBlock.FindAllStringSubmatch(readPage(t, path), -1) {
			for _, line := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(block[1], "\\\n", ""), -1) {
				if !strings.Contains(line[1], "[options]") { // A synopsis.
					parse(t, line[1])
					parsed++
				}
			}
		}
	}
	if parsed < 40 {
		t.Errorf("only %d commands were found", parsed)
	}
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	for _, path := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(readPage(t, path), -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(readPage(t, target), -1), func(title []string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
			}) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

func TestTheWalkthroughRuns(t *testing.T) {
	// The scripted model stands in for a real one, and accepting every finding for a review in the browser.
	script := []string{`set -e
		chatie-local() {
			scripted "$@"
			if [ "$1" = review ]; then cp results.jsonl corrections.jsonl; fi
		}
		mkdir contracts; cp "$1/lease.txt" contracts; cp "$1/note.txt" report.txt`}
	for _, block := range shellBlock.FindAllStringSubmatch(readPage(t, repository+"/docs/walkthrough.md"), -1) {
		script = append(script, block[1])
	}
	samples, err := filepath.Abs(repository + "/docs/samples")
	if err != nil {
		t.Fatal(err)
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", strings.Join(script, "\n"), "walkthrough", samples)
	shell.Dir = t.TempDir()
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for name, want := range map[string]string{"contracts.csv": "confidence", "review.html": "Ada Renwick", "taught.jsonl": `"Ada Renwick"`, "graph.graphml": "<graphml"} {
		if !strings.Contains(readPage(t, filepath.Join(shell.Dir, name)), want) {
			t.Errorf("%s lacks %s", name, want)
		}
	}
}
