package document

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// ErrOption marks an error in Options.
var ErrOption = errors.New("bad option")

const stdinPath = "-"

// Options say how to read inputs. The zero value reads UTF-8, the fields "text" and "id", and os.Stdin.
type Options struct {
	// Encoding is that of text files with no BOM, by its WHATWG name.
	Encoding string
	// TextField and IDField are gjson paths in JSONL, and column names in CSV.
	TextField, IDField string
	Stdin              io.Reader
	// Outputs are the run's own files and folders, which a folder of inputs may hold.
	Outputs []string
}

// Inputs are the files of a run.
type Inputs struct {
	// Files are in the order of reading, each once. "-" is standard input.
	Files []string
	// Skipped are the files of unknown kinds that were found in folders.
	Skipped []string
	// Bytes is the size of all Files, or 0 if one is a stream.
	Bytes int64

	reader reader
}

// Find lists the files at paths without reading them. It expands folders in sorted order, and "-" is standard input.
func Find(paths []string, opts Options) (*Inputs, error) {
	in := &Inputs{reader: reader{options: opts}}
	if opts.Stdin == nil {
		in.reader.options.Stdin = os.Stdin
	}
	if opts.Encoding != "" {
		var err error
		if in.reader.encoding, err = htmlindex.Get(opts.Encoding); err != nil || in.reader.encoding == encoding.Replacement {
			return nil, fmt.Errorf("%w: --encoding %q is unknown; try windows-1252, gb18030, shift_jis or utf-16le", ErrOption, opts.Encoding)
		}
	}
	f := finder{Inputs: in, seen: map[string]bool{}}
	for _, path := range opts.Outputs {
		if info, err := os.Stat(path); err == nil {
			f.outputs = append(f.outputs, info)
		}
	}
	for _, path := range paths {
		if err := f.addNamed(path); err != nil {
			return nil, err
		}
	}
	if f.hasStream {
		in.Bytes = 0
	}
	return in, nil
}

type finder struct {
	*Inputs
	seen      map[string]bool
	outputs   []os.FileInfo
	hasStream bool
}

func (f *finder) addNamed(path string) error {
	if path == stdinPath {
		f.hasStream = true
		f.addFile(path, 0)
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, withoutPath(err))
	}
	if info.IsDir() {
		f.addFolder(path, []os.FileInfo{info})
		return nil
	}
	f.hasStream = f.hasStream || !info.Mode().IsRegular()
	f.addFile(path, info.Size())
	return nil
}

// addFolder follows links, but not back into one of the folders that it is inside.
// What cannot be opened is listed as a file, so that it gets a failed record.
func (f *finder) addFolder(folder string, inside []os.FileInfo) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		f.addFile(folder, 0)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err == nil && slices.ContainsFunc(f.outputs, func(output os.FileInfo) bool { return os.SameFile(output, info) }):
		case strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$"):
			f.Skipped = append(f.Skipped, path) // Hidden files and Word's lock files.
		case err != nil:
			f.addFile(path, 0)
		case info.IsDir():
			if !slices.ContainsFunc(inside, func(outer os.FileInfo) bool { return os.SameFile(outer, info) }) {
				f.addFolder(path, append(inside, info))
			}
		case info.Mode().IsRegular() && formatOf(path) != unknownFormat:
			f.addFile(path, info.Size())
		default:
			f.Skipped = append(f.Skipped, path)
		}
	}
}

func (f *finder) addFile(path string, size int64) {
	if clean := filepath.Clean(path); !f.seen[clean] {
		f.seen[clean] = true
		f.Files = append(f.Files, path)
		f.Bytes += size
	}
}

// withoutPath drops the operation and path from a file error, for a message that names the file itself.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		return pathError.Err
	}
	return err
}
