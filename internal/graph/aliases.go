package graph

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"go.yaml.in/yaml/v4"

	"chatie-local/internal/textfile"
)

// maxAliasBytes has room for about half a million names.
const maxAliasBytes = 16 << 20

// Aliases maps the key of each spelling to the name that the user prefers for it.
type Aliases map[string]string

// LoadAliases reads a YAML or JSON file that maps each preferred name to its other names.
// Its errors give a line, not a name: the names may be patients'.
func LoadAliases(path string) (Aliases, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the aliases: %w", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), maxAliasBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the aliases in %s as UTF-8 text: %w", path, err)
	}
	if len(content) > maxAliasBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB for aliases", path, maxAliasBytes>>20)
	}
	aliases, err := parseAliases(string(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w; see docs/exports.md", path, err)
	}
	return aliases, nil
}

func parseAliases(content string) (Aliases, error) {
	aliases := Aliases{}
	documents := yaml.NewDecoder(strings.NewReader(content))
	for {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return aliases, nil
		} else if err != nil {
			return nil, err
		}
		entries := document.Content[0]
		if entries.Kind != yaml.MappingNode {
			return nil, fmt.Errorf("line %d: expected lines such as 'Preferred name: [Other name, Third name]'", entries.Line)
		}
		for i := 0; i < len(entries.Content); i += 2 {
			if err := aliases.add(entries.Content[i], entries.Content[i+1]); err != nil {
				return nil, err
			}
		}
	}
}

func (a Aliases) add(preferred, others *yaml.Node) error {
	names := []*yaml.Node{preferred}
	switch {
	case others.Kind == yaml.SequenceNode:
		names = append(names, others.Content...)
	case others.Kind != yaml.ScalarNode || others.Value != "":
		names = append(names, others)
	}
	for _, name := range names {
		if name.Kind != yaml.ScalarNode || strings.TrimSpace(name.Value) == "" {
			return fmt.Errorf("line %d: expected a name; quote one that holds a colon", name.Line)
		}
		key := spellingKey(name.Value)
		if earlier, listed := a[key]; listed && spellingKey(earlier) != spellingKey(preferred.Value) {
			return fmt.Errorf("line %d: a name here is already listed under another name; keep it in one place", name.Line)
		}
		a[key] = preferred.Value
	}
	return nil
}
