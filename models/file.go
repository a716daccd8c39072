package models

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
)

var splitName = regexp.MustCompile(`^(.*)-\d{5}-of-(\d{5})\.gguf$`)

// files is a model on disk.
type files struct {
	paths []string
	bytes int64
	// digest tells models apart. It samples the files, since reading gigabytes would slow every start.
	digest string
}

// Parts names every part of a split model, given any one. A model in one file is its only part.
func Parts(path string) []string {
	match := splitName.FindStringSubmatch(path)
	if match == nil {
		return []string{path}
	}
	count, _ := strconv.Atoi(match[2])
	parts := make([]string, max(1, count))
	for i := range parts {
		parts[i] = fmt.Sprintf("%s-%05d-of-%s.gguf", match[1], i+1, match[2])
	}
	return parts
}

// findFiles checks the GGUF that Locate finds, and its other parts if it is split.
func findFiles(model string) (files, error) {
	path, err := Locate(model)
	if err != nil {
		return files{}, err
	}
	found := files{paths: Parts(path)}
	digest := sha256.New()
	for _, part := range found.paths {
		size, err := sample(digest, part)
		switch {
		case errors.Is(err, fs.ErrNotExist) && part != path:
			return found, fmt.Errorf("the model's part %s is missing; put all %d parts in one folder", part, len(found.paths))
		case errors.Is(err, fs.ErrNotExist):
			return found, fmt.Errorf("there is no model at %s; give -m the path of a .gguf file", part)
		case err != nil:
			return found, fmt.Errorf("cannot use %s as a model: %w", part, err)
		}
		found.bytes += size
	}
	found.digest = fmt.Sprintf("%x", digest.Sum(nil)[:8])
	return found, nil
}

func sample(digest io.Writer, path string) (size int64, err error) {
	const samples, sampleBytes = 256, 4096
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	magic := make([]byte, 4)
	if _, err := io.ReadFull(file, magic); err != nil || string(magic) != "GGUF" {
		return 0, errors.New("it is not a GGUF file; download the model's .gguf version, or convert it with llama.cpp")
	}
	size, err = file.Seek(0, io.SeekEnd)
	for i := int64(0); i < samples && err == nil; i++ {
		_, err = io.Copy(digest, io.NewSectionReader(file, size*i/samples, sampleBytes))
	}
	return size, err
}
