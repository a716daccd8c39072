// Package export writes records in the formats that people and other tools read.
package export

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chatie-local/internal/graph"
	"chatie-local/internal/privatefile"
	"chatie-local/record"
)

// Options are the user's choices besides the format.
type Options struct {
	// Aliases join names in the graph formats; see graph.LoadAliases.
	Aliases graph.Aliases
}

// job is one export under way.
type job struct {
	Options
	records iter.Seq2[*record.Record, error]
	losses  Losses
}

// format writes either one stream or a folder of files.
type format struct {
	name   string
	stream func(io.Writer, *job) error
	folder func(*folder, *job) error
	// showsStatus is true where a reader can tell an incomplete document from a whole one.
	showsStatus bool
	// holdsAll is true where candidates and the marks of review are kept too.
	holdsAll bool
}

var formats = []format{
	{name: "jsonl", stream: writeJSONL, showsStatus: true, holdsAll: true},
	{name: "table", stream: writeTable, showsStatus: true},
	{name: "csv", stream: writeCSV, showsStatus: true},
	{name: "kg", stream: writeKG, showsStatus: true},
	{name: "brat", folder: writeBrat},
	{name: "conll", stream: writeCoNLL},
	{name: "label-studio", folder: writeLabelStudio},
	{name: "langextract", stream: writeLangExtract},
	{name: "graph", stream: writeGraph, showsStatus: true},
	{name: "graphml", stream: writeGraphML},
	{name: "neo4j", folder: writeNeo4j, showsStatus: true},
	{name: "graphrag", folder: writeGraphRAG},
}

// Formats lists the names that Write accepts.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Check finds, before any work is done, the reasons why Write would refuse a format and a path.
func Check(format, path string) error {
	_, err := choose(format, path)
	return err
}

func choose(name, path string) (format, error) {
	i := slices.IndexFunc(formats, func(f format) bool { return strings.EqualFold(f.name, name) })
	if i < 0 {
		return format{}, fmt.Errorf("there is no format %q; choose one of %s", name, strings.Join(Formats(), ", "))
	}
	f := formats[i]
	if path == "" {
		if f.folder != nil {
			return f, fmt.Errorf("the format %s is a folder of files; name it with -o FOLDER", f.name)
		}
		return f, nil
	}
	if parent, err := os.Stat(filepath.Dir(filepath.Clean(path))); err != nil || !parent.IsDir() {
		return f, fmt.Errorf("cannot write %s: the folder above it does not exist; create it first", path)
	}
	if f.folder != nil {
		_, err := earlierExport(path)
		return f, err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1]) {
		return f, fmt.Errorf("%s is a folder, and the format %s is one file; give -o a file name", path, f.name)
	}
	return f, nil
}

// Write consumes the records and writes them to path, or to stdout when path is "". Files are
// private and appear whole or not at all. An error from records ends the export and is returned as it is.
func Write(format, path string, stdout io.Writer, records iter.Seq2[*record.Record, error], opts Options) (Losses, error) {
	f, err := choose(format, path)
	if err != nil {
		return nil, err
	}
	j := &job{Options: opts, records: records, losses: Losses{}}
	j.afterEach(f.countLosses(j.losses))
	switch {
	case f.folder != nil:
		err = writeFolder(path, func(out *folder) error { return f.folder(out, j) })
	case path != "":
		err = privatefile.Write(path, func(w io.Writer) error { return f.stream(w, j) })
	default:
		err = streamTo(stdout, f, j)
	}
	return j.losses, err
}

// streamTo flushes after each document, so that a slow run shows its results as they come.
func streamTo(stdout io.Writer, f format, j *job) error {
	buffer := bufio.NewWriterSize(stdout, 1<<16)
	j.afterEach(func(*record.Record) error { return buffer.Flush() })
	if err := f.stream(buffer, j); err != nil {
		return err
	}
	return buffer.Flush()
}

// afterEach calls done when the format has finished with a record.
func (j *job) afterEach(done func(*record.Record) error) {
	records := j.records
	j.records = func(yield func(*record.Record, error) bool) {
		for r, err := range records {
			if !yield(r, err) || err != nil {
				return
			}
			if err := done(r); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

func (j *job) each(write func(*record.Record) error) error {
	for r, err := range j.records {
		if err == nil {
			err = write(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f format) countLosses(losses Losses) func(*record.Record) error {
	return func(r *record.Record) error {
		if !f.holdsAll {
			losses.add(lostCandidates, r.Candidates.Len())
		}
		if !f.holdsAll && r.Reviewed != nil {
			losses.add(lostReviewed, 1)
		}
		if !f.showsStatus && !whole(r) {
			losses.add(lostStatus, 1)
		}
		return nil
	}
}

// whole is true of gold labels too, which have no status.
func whole(r *record.Record) bool {
	return r.Status == "" || r.Status == record.OK
}

func writeJSONL(w io.Writer, j *job) error {
	return j.each(func(r *record.Record) error { return record.Write(w, r) })
}
