// Command serve times the batch command and concurrent clients of "chatie-local serve" on the same records.
// docs/serving.md describes the method.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"chatie-local/record"
)

// bench is the settings of a run.
type bench struct {
	program, model, task, schema, examples string
	clients                                int
	texts                                  []string
}

// timing is what one way of running gave.
type timing struct {
	seconds float64
	results []record.Record
}

func main() {
	var b bench
	flag.StringVar(&b.program, "program", "bin/chatie-local", "the command's `PATH`")
	flag.StringVar(&b.model, "model", "", "the GGUF's `PATH`")
	flag.StringVar(&b.task, "task", "ner", "ner, re, ee or kg")
	flag.StringVar(&b.schema, "schema", "general", "a built-in schema's name, or a file")
	flag.StringVar(&b.examples, "examples", "", "labelled records to learn from")
	flag.IntVar(&b.clients, "clients", 32, "how many clients send at once")
	input := flag.String("records", "", "a JSON Lines `FILE`; each record's text is one request")
	count := flag.Int("count", 320, "use at most `N` records")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, *input, *count)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "serve:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, input string, count int) error {
	if b.model == "" || input == "" || count < 1 || b.clients < 1 {
		return errors.New("give --model and --records, and at least one record and one client; see --help")
	}
	records, err := record.ReadFile(input)
	if err != nil {
		return err
	}
	for _, r := range records[:min(count, len(records))] {
		b.texts = append(b.texts, r.Text)
	}
	batch, err := b.timeBatch(ctx)
	if err != nil {
		return err
	}
	served, err := b.timeServer(ctx)
	if err != nil {
		return err
	}
	alike := 0
	for i, text := range b.texts {
		if result := served.results[i]; result.Text != text || result.ID != fmt.Sprint(i) || result.Validate() != nil {
			return fmt.Errorf("the reply to request %d does not have its id, its text, or only spans of that text", i)
		}
		if findings(served.results[i]) == findings(batch.results[i]) {
			alike++
		}
	}
	size := float64(len(b.texts))
	fmt.Printf("batch command: %.1f s, %.2f records/s\n%d clients: %.1f s, %.2f records/s\nratio: %.2f\n",
		batch.seconds, size/batch.seconds, b.clients, served.seconds, size/served.seconds, batch.seconds/served.seconds)
	fmt.Printf("All %d replies have their own request's text; %d have the same items as the batch command's record.\n", len(b.texts), alike)
	return nil
}

var confidence = regexp.MustCompile(`,"confidence":[^,}]+`)

// findings leave out the confidences, which shift with a batch's make-up.
func findings(r record.Record) string {
	items, _ := json.Marshal(r.Items) // They were read from JSON.
	return confidence.ReplaceAllString(string(items), "")
}

// command is the program with the flags that both ways of running share.
func (b *bench) command(ctx context.Context, args ...string) *exec.Cmd {
	args = slices.Concat(args, []string{"-m", b.model, "--schema", b.schema})
	if b.examples != "" {
		args = append(args, "--examples", b.examples)
	}
	return exec.CommandContext(ctx, b.program, args...)
}

// timeBatch leaves out loading, fitting and the prefix, as the warmed server's time does.
func (b *bench) timeBatch(ctx context.Context) (timing, error) {
	folder, err := os.MkdirTemp("", "serve")
	if err != nil {
		return timing{}, err
	}
	defer os.RemoveAll(folder)
	var input bytes.Buffer
	for i, text := range b.texts {
		if err := record.Write(&input, &record.Record{ID: fmt.Sprint(i), Text: text}); err != nil {
			return timing{}, err
		}
	}
	output, statsPath := filepath.Join(folder, "out.jsonl"), filepath.Join(folder, "stats.json")
	command := b.command(ctx, b.task, "-", "-o", output, "--stats", statsPath)
	command.Stdin, command.Stderr = &input, os.Stderr
	const someIncomplete = 3
	if err := command.Run(); err != nil && command.ProcessState.ExitCode() != someIncomplete {
		return timing{}, err
	}
	stats, statsErr := os.ReadFile(statsPath)
	results, err := record.ReadFile(output)
	return timing{gjson.GetBytes(stats, "extract_seconds").Num, results}, errors.Join(statsErr, err)
}
