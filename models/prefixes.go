package models

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"chatie-local/internal/privatefile"
	"chatie-local/internal/version"
)

const (
	prefixSuffix = ".chatie-prefix"
	// maxSavedPrefixes bounds the folder, since each takes tens or hundreds of megabytes.
	maxSavedPrefixes = 16
	// abandonedAfter tells an interrupted save from one that another process is making.
	abandonedAfter = 10 * time.Minute
)

// unfinishedPrefix is the name under which privatefile writes a prefix.
var unfinishedPrefix = regexp.MustCompile(`^\.[0-9a-f]{64}` + regexp.QuoteMeta(prefixSuffix) + `\d+$`)

// savingBackend keeps each prefix in a file: a checksum, then llama.cpp's state. A damaged file is computed again and replaced.
type savingBackend struct {
	backend
	folder string
	// identity is all that decides the cells, but for the tokens.
	identity string
}

// savePrefixesIn does nothing if folder is empty.
func (m *Model) savePrefixesIn(folder string, profile profile) error {
	if folder == "" {
		return nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return fmt.Errorf("%w: --prefix-cache needs a folder: %w", ErrOption, err)
	}
	for i, lane := range m.contexts {
		m.Backends[i] = savingBackend{backend{lane, m.weights}, folder, fmt.Sprintln(m.Digest, version.String(), m.Device, profile.bfloat16)}
	}
	return nil
}

func (s savingBackend) path(tokens []int32) string {
	return filepath.Join(s.folder, fmt.Sprintf("%x%s", sha256.Sum256(fmt.Append(nil, s.identity, tokens)), prefixSuffix))
}

func (s savingBackend) Restore(sequence int32, tokens []int32) bool {
	s.deleteAbandoned() // This comes before every save, which may need the room.
	saved, err := os.ReadFile(s.path(tokens))
	if err != nil || len(saved) <= crc32.Size || binary.BigEndian.Uint32(saved) != crc32.ChecksumIEEE(saved[crc32.Size:]) {
		return false
	}
	_ = os.Chtimes(s.path(tokens), time.Time{}, time.Now()) // It only decides which file is deleted first.
	return s.SetState(sequence, saved[crc32.Size:])
}

func (s savingBackend) Save(sequence int32, tokens []int32) error {
	state, err := s.State(sequence)
	if err == nil {
		err = privatefile.Write(s.path(tokens), func(w io.Writer) error {
			if err := binary.Write(w, binary.BigEndian, crc32.ChecksumIEEE(state)); err != nil {
				return err
			}
			_, err := w.Write(state)
			return err
		})
	}
	if err == nil {
		err = s.deleteOldest()
	}
	if err != nil {
		return fmt.Errorf("cannot save the prompt in %s; make room there, or leave out --prefix-cache: %w", s.folder, err)
	}
	return nil
}

func (s savingBackend) deleteOldest() error {
	entries, err := os.ReadDir(s.folder)
	var saved []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), prefixSuffix) {
			saved = append(saved, info)
		}
	}
	slices.SortFunc(saved, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range saved[min(len(saved), maxSavedPrefixes):] {
		if failure := os.Remove(filepath.Join(s.folder, info.Name())); !errors.Is(failure, os.ErrNotExist) { // Another process may share the folder.
			err = errors.Join(err, failure)
		}
	}
	return err
}

// deleteAbandoned ignores errors, since a folder that cannot be changed can still be restored from.
func (s savingBackend) deleteAbandoned() {
	entries, _ := os.ReadDir(s.folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && unfinishedPrefix.MatchString(entry.Name()) && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(s.folder, entry.Name()))
		}
	}
}
