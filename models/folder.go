package models

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chatie-local/internal/typo"
)

// Folder holds the models that can be opened by name.
func Folder() string {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join("/", os.Getenv("HOME"), ".local", "share"))
	return cmp.Or(os.Getenv("CHATIE_MODEL_DIR"), filepath.Join(data, "chatie-local", "models"))
}

// Listed is a model that has a name: a recommended one, or another GGUF in Folder, which has no repository or licence.
type Listed struct {
	Recommended
	// Present counts its parts that are in Folder.
	Present int
}

// Path is where the model is, or would be once downloaded.
func (l Listed) Path() string { return filepath.Join(Folder(), l.File) }

// List gives the recommended models, and then the others in Folder.
func List() ([]Listed, error) {
	var list []Listed
	for _, recommended := range Catalogue() {
		list = append(list, Listed{Recommended: recommended})
	}
	entries, err := os.ReadDir(Folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the models; check CHATIE_MODEL_DIR: %w", err)
	}
	for _, entry := range entries {
		info, err := os.Stat(filepath.Join(Folder(), entry.Name()))
		if err != nil || info.IsDir() || !strings.EqualFold(filepath.Ext(entry.Name()), ".gguf") {
			continue
		}
		first := Parts(entry.Name())[0]
		at := slices.IndexFunc(list, func(l Listed) bool { return l.File == first })
		if at < 0 {
			at, list = len(list), append(list, Listed{Recommended: Recommended{Name: ownName(first, list), File: first}})
		}
		if list[at].Present++; list[at].Repository == "" {
			list[at].Bytes += info.Size()
		}
	}
	return list, nil
}

// ownName is the file's name less its ending, unless another model has that name.
func ownName(file string, others []Listed) string {
	name := strings.TrimSuffix(file, filepath.Ext(file))
	if match := splitName.FindStringSubmatch(file); match != nil {
		name = match[1]
	}
	if slices.ContainsFunc(others, func(l Listed) bool { return strings.EqualFold(l.Name, name) }) {
		return file
	}
	return name
}

// Locate gives the path of a model that is named by its path, or by its name in List. A file wins over a name.
func Locate(model string) (string, error) {
	if info, err := os.Stat(model); err == nil && !info.IsDir() || strings.ContainsRune(model, filepath.Separator) {
		return model, nil
	}
	list, err := List()
	if err != nil {
		return "", err
	}
	var names []string
	for _, listed := range list {
		switch {
		case !strings.EqualFold(listed.Name, model) && listed.File != model:
			names = append(names, listed.Name)
		case listed.Present == 0:
			return "", fmt.Errorf("%s is not in %s; run 'chatie-local models pull %[1]s', here or on a machine with a network", listed.Name, Folder())
		default:
			return listed.Path(), nil
		}
	}
	return "", fmt.Errorf("there is no model at %s; %s", model,
		typo.Hint(model, names, "give -m the path of a .gguf file, or a name from 'chatie-local models list'"))
}
