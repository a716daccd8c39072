// Package journal keeps a run's finished work on disk beside its output, so that running the same
// command again does only what is missing, failed or changed.
package journal

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"chatie-local/document"
	"chatie-local/internal/privatefile"
	"chatie-local/tasks"
)

// Suffix is added to the output's path.
const Suffix = ".journal"

// syncEvery bounds the work that a power cut can lose. A killed process loses none.
const syncEvery = time.Second

// ErrRefused marks a refusal to destroy something, which --overwrite lifts.
var ErrRefused = errors.New("choose another -o, or add --overwrite")

// The journal is a header and then entries, one JSON value a line. A last line that is torn is dropped.
type (
	header struct {
		Version     int    `json:"chatie_local_journal"`
		Fingerprint string `json:"fingerprint"`
		// Replaces is the stamp of the output that the run was allowed to replace.
		Replaces string `json:"replaces"`
	}
	entry[Findings any] struct {
		Document string   `json:"document"`
		Passage  int      `json:"passage"`
		Found    Findings `json:"found"`
	}
)

// extent is a line's place in a file.
type extent struct{ offset, length int64 }

func (e extent) decode(file *os.File, into any) error {
	return json.NewDecoder(io.NewSectionReader(file, e.offset, e.length)).Decode(into)
}

// eachLine stops when visit returns false, and returns the offset of that line, or the file's size.
func eachLine(file *os.File, visit func(line []byte, at extent) bool) (offset int64, err error) {
	lines := bufio.NewReaderSize(io.NewSectionReader(file, 0, 1<<62), 1<<16)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return offset, err
		}
		if len(line) == 0 || !visit(line, extent{offset, int64(len(line))}) {
			return offset, nil
		}
		offset += int64(len(line))
	}
}

// keyOf changes with a document's id or text.
func keyOf(id, text string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %s", len(id), id)
	for ; len(text) > 0; text = text[min(len(text), 1<<16):] {
		hash.Write([]byte(text[:min(len(text), 1<<16)])) // In pieces, so as not to copy a long text whole.
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// Journal implements chatie.Journal for one output path, which it locks.
type Journal struct {
	output    string
	overwrite bool
	file      *os.File
	header    header
	passages  map[string][]extent
	earlier   *results

	saving    *document.Document
	savingKey string
	synced    time.Time
	// holdsWork says that the file must outlive a run that does not finish.
	holdsWork bool
}

// Open locks the output, and refuses one that is not this program's JSON Lines unless overwrite is set.
// Call Start once the run's fingerprint is known, and Close in any case.
func Open(output string, overwrite bool) (*Journal, error) {
	file, err := lock(output + Suffix)
	if err != nil {
		return nil, err
	}
	j := &Journal{output: output, overwrite: overwrite, file: file, passages: map[string][]extent{}, holdsWork: true}
	if err = j.load(); err == nil {
		j.earlier, err = readResults(output)
	}
	if err == nil && j.earlier.foreign && !overwrite && j.header.Replaces != j.earlier.stamp {
		err = fmt.Errorf("%s exists, and is not results that can be resumed; %w", output, ErrRefused)
	}
	if err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, privatefile.RemoveLeftovers(output)
}

func lock(path string) (*os.File, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
		if err != nil {
			return nil, fmt.Errorf("cannot keep a journal beside the output; check that its folder exists and is writable: %w", err)
		}
		if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
			file.Close()
			return nil, fmt.Errorf("another run is writing this output; wait for it, or choose another -o: locking %s: %w", path, err)
		}
		// The run that held the lock may have removed the file meanwhile.
		opened, _ := file.Stat()
		if current, err := os.Stat(path); err == nil && os.SameFile(opened, current) {
			return file, nil
		}
		file.Close()
	}
}

func (j *Journal) load() error {
	foreign := false
	end, err := eachLine(j.file, func(line []byte, at extent) bool {
		if at.offset == 0 {
			whole := line[len(line)-1] == '\n' && json.Unmarshal(line, &j.header) == nil && j.header.Version == 1
			foreign = !whole && !isTornHeader(line)
			return whole
		}
		var saved entry[struct{}]
		if line[len(line)-1] != '\n' || json.Unmarshal(line, &saved) != nil {
			return false
		}
		if saved.Passage == len(j.passages[saved.Document]) { // A document that is given twice is saved twice.
			j.passages[saved.Document] = append(j.passages[saved.Document], at)
		}
		return true
	})
	if err != nil {
		return err
	}
	if foreign && !j.overwrite {
		return fmt.Errorf("%s exists, and is not a journal of this program; %w", j.file.Name(), ErrRefused)
	}
	j.holdsWork = len(j.passages) > 0
	return j.file.Truncate(end)
}

func isTornHeader(line []byte) bool {
	const start = `{"chatie_local_journal":1,`
	shared := min(len(line), len(start))
	return line[len(line)-1] != '\n' && string(line[:shared]) == start[:shared]
}

// Start refuses earlier work that was done with other settings, or with overwrite sets it aside.
func (j *Journal) Start(fingerprint string) error {
	staleJournal := len(j.passages) > 0 && j.header.Fingerprint != fingerprint
	allowed := j.overwrite || j.header == header{1, fingerprint, j.earlier.stamp}
	if staleJournal && !j.overwrite || !allowed && (j.earlier.foreign || j.earlier.differsFrom(fingerprint)) {
		return fmt.Errorf("%s was begun with another model, schema, examples or settings; %w", j.output, ErrRefused)
	}
	if j.earlier.differsFrom(fingerprint) {
		j.earlier.forget()
	}
	if j.header.Fingerprint == fingerprint {
		return nil
	}
	clear(j.passages)
	j.header = header{1, fingerprint, j.earlier.stamp}
	if err := j.file.Truncate(0); err != nil {
		return err
	}
	return j.append(j.header)
}

// Done implements chatie.Journal. What cannot be read back is simply done again.
func (j *Journal) Done(d *document.Document) (found []tasks.Findings, whole bool) {
	key := keyOf(d.ID, d.Text)
	if all, ok := j.earlier.findings(key, d); ok {
		return []tasks.Findings{all}, true
	}
	for _, at := range j.passages[key] {
		var saved entry[tasks.Findings]
		if at.decode(j.file, &saved) != nil {
			break
		}
		found = append(found, saved.Found)
	}
	return found, false
}

// Save implements chatie.Journal.
func (j *Journal) Save(d *document.Document, passage int, found tasks.Findings) error {
	if j.saving != d {
		j.saving, j.savingKey = d, keyOf(d.ID, d.Text)
	}
	j.holdsWork = true
	return j.append(entry[tasks.Findings]{j.savingKey, passage, found})
}

func (j *Journal) append(value any) error {
	err := json.NewEncoder(j.file).Encode(value)
	if err == nil && time.Since(j.synced) > syncEvery {
		j.synced, err = time.Now(), j.file.Sync()
	}
	if err != nil {
		return fmt.Errorf("cannot save finished work; free some disk space and run the same command again: %w", err)
	}
	return nil
}

// Finish is called once the output is in place.
func (j *Journal) Finish() { j.holdsWork = false }

// Close unlocks the output, and removes the journal unless a later run needs it.
func (j *Journal) Close() (err error) {
	if !j.holdsWork {
		err = os.Remove(j.file.Name())
	}
	j.earlier.close()
	return errors.Join(err, j.file.Close())
}
