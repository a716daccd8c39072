package training

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"chatie-local/document"
	"chatie-local/internal/privatefile"
	"chatie-local/record"
	"chatie-local/tasks"
)

// The files of a prepared folder.
const (
	ValidationFile = "validation.jsonl"
	TrainFile      = "train.jsonl"
	RecordsFile    = "validation-records.jsonl"
	SchemaFile     = "schema.yaml"
	ReportFile     = "report.json"
	ManifestFile   = "manifest.json"
)

// Files are those of a prepared folder, in the order of writing. The manifest comes last, and says that the others are whole.
var Files = []string{ValidationFile, TrainFile, RecordsFile, SchemaFile, ReportFile, ManifestFile}

// Row is one line of train.jsonl or validation.jsonl.
type Row struct {
	Document string    `json:"document"`
	Messages []Message `json:"messages"`
	// Answers are the ranges of the last message, in code points, that get loss.
	Answers [][2]int `json:"answers"`
}

// Message is one turn.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// write fills a folder inside the output, so that a failure leaves an earlier preparation whole.
func (p *preparation) write(ctx context.Context, folder string, train, validation []*sample) error {
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(folder)), 0o700); err != nil {
		return err
	}
	return privatefile.Stage(folder, func(stage string) error {
		if err := p.writeFiles(ctx, stage, train, validation); err != nil {
			return err
		}
		return publish(stage, folder)
	})
}

func (p *preparation) writeFiles(ctx context.Context, stage string, train, validation []*sample) error {
	fill := map[string]func(io.Writer) error{
		ValidationFile: func(w io.Writer) error {
			return p.writeRows(ctx, w, validation, func(string) bool { return false }, 1, &p.report.Validation)
		},
		TrainFile:    func(w io.Writer) error { return p.writeTraining(ctx, w, train, validation) },
		RecordsFile:  func(w io.Writer) error { return writeGold(w, validation) },
		SchemaFile:   p.writeSchema,
		ReportFile:   privatefile.JSON(p.report),
		ManifestFile: privatefile.JSON(p.tuning),
	}
	for _, name := range Files {
		if err := privatefile.Write(filepath.Join(stage, name), fill[name]); err != nil {
			return err
		}
	}
	return nil
}

func publish(stage, folder string) error {
	if err := os.Remove(filepath.Join(folder, ManifestFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range Files {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

// writeTraining hides every sentence that also stands in a validation document, labelled there or not.
func (p *preparation) writeTraining(ctx context.Context, w io.Writer, train, validation []*sample) error {
	heldOut := map[string]bool{}
	for _, s := range validation {
		for window := range document.New(s.ID, s.Text).Windows() {
			heldOut[plain(window.Text)] = true
		}
	}
	if len(train) > 0 && !train[0].silver && train[len(train)-1].silver {
		p.report.CuratedWeight = p.CuratedWeight
	}
	hidden := func(sentence string) bool { return heldOut[plain(sentence)] }
	if err := p.writeRows(ctx, w, train, hidden, p.report.CuratedWeight, &p.report.Train); err != nil {
		return err
	}
	if p.report.Train.Sentences == p.report.Train.Empty {
		return fmt.Errorf("%w: no sentence with a label is left; see what was dropped", ErrNothing)
	}
	p.warn(validation)
	return nil
}

func (p *preparation) warn(validation []*sample) {
	warn := func(warning string) { p.report.Warnings = append(p.report.Warnings, warning) }
	if p.report.Validation.Rows == 0 {
		warn("nothing is held out, so no score will show whether tuning helped; give more documents, and --validation above 0")
	} else if slices.ContainsFunc(validation, func(s *sample) bool { return s.silver }) {
		warn("the validation documents are silver, so scores will measure agreement with a machine; 20 curated documents would replace them")
	}
	if p.settings.Task != record.NER && !p.teacher.KnowsAssertions {
		warn("no label is negated, alleged or conditional, so the tuned model may take such statements for facts; add some that are")
	}
}

// writeRows goes through the curated documents weight times, with other mistakes each time.
func (p *preparation) writeRows(ctx context.Context, w io.Writer, samples []*sample, hidden func(string) bool, weight int, counts *Counts) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for pass := range weight {
		// Only the first pass is reported.
		tally := &tally{counts: counts, dropped: p.report.Dropped, seen: map[string]bool{}}
		if pass > 0 {
			tally.counts, tally.dropped = &Counts{}, newReport().Dropped
		}
		for _, s := range samples {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if pass > 0 && s.silver {
				break
			}
			id := s.ID
			if pass > 0 {
				id = fmt.Sprintf("%s#%d", id, pass+1) // Under one id, the trainer would merge the repeats.
			}
			for _, path := range p.teach(s, hidden, tally) {
				if err := encoder.Encode(newRow(id, path)); err != nil {
					return err
				}
				counts.Rows++
			}
		}
	}
	return nil
}

// tally follows one pass through the documents.
type tally struct {
	counts  *Counts
	dropped Dropped
	seen    map[string]bool
}

func (p *preparation) teach(s *sample, hidden func(string) bool, t *tally) (paths []tasks.Path) {
	lost := map[tasks.Flaw]int{}
	counted := func(sentence string) bool {
		if hidden(sentence) {
			t.dropped.Sentences["also in a validation document"]++
			return true
		}
		return false
	}
	for taught := range p.teacher.Teach(&s.Record, counted, p.random, lost) {
		switch key := plain(taught.Text); {
		case taught.Flaw != "":
			t.dropped.Sentences["holds "+string(taught.Flaw)]++
		case taught.Empty && p.isTripleSet(s): // An aligner finds only what its knowledge base holds.
			t.dropped.Sentences["silver, with no triple"]++
		case t.seen[key]:
			t.dropped.Sentences[repeated]++
		case len(taught.Paths) == 0:
			t.dropped.Sentences["its labels decide no answer"]++
		default:
			t.seen[key], paths = true, append(paths, taught.Paths...)
			if t.counts.Sentences++; taught.Empty {
				t.counts.Empty++
			}
		}
	}
	for flaw, count := range lost {
		t.dropped.Labels[string(flaw)] += count
	}
	if s.silver {
		t.counts.Silver++
	} else {
		t.counts.Curated++
	}
	return paths
}

func newRow(id string, path tasks.Path) Row {
	row := Row{Document: id, Answers: path.Answers}
	for i, turn := range path.Turns {
		row.Messages = append(row.Messages, Message{[]string{"user", "assistant"}[i%2], turn})
	}
	return row
}

func writeGold(w io.Writer, samples []*sample) error {
	for _, s := range samples {
		gold := record.Record{Version: record.Version, ID: s.ID, Text: s.Text, Items: s.Items, Reviewed: s.Reviewed, Complexity: s.Complexity}
		if err := record.Write(w, &gold); err != nil {
			return err
		}
	}
	return nil
}

// writeSchema keeps the examples, which the untuned model is scored with.
func (p *preparation) writeSchema(w io.Writer) error {
	text, err := p.settings.Schema.YAML()
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}
