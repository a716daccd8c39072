package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"

	"chatie-local/internal/textfile"
)

// Limits on a schema's file. Values and depth count what YAML aliases expand to.
const (
	maxFileBytes = 8 << 20
	maxValues    = 1 << 20
	maxDepth     = 32
)

// readTree reads YAML or JSON into nodes that know their lines and hold no aliases.
func readTree(file string, r io.Reader) (*yaml.Node, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), maxFileBytes+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, fmt.Errorf("%s:%d: not UTF-8 text; save the file as UTF-8", file, 1+bytes.Count(data, []byte("\n")))
	case err != nil:
		return nil, fmt.Errorf("cannot read the schema: %w", err)
	case len(data) > maxFileBytes:
		return nil, fmt.Errorf("%s: a schema may have up to %d MiB; pass its examples with --examples", file, maxFileBytes>>20)
	}
	// YAML refuses some JSON, such as the surrogate pairs in which Python writes an emoji.
	parse := parseYAML
	if json.Valid(data) {
		parse = parseJSON
	}
	root, err := parse(data)
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		return nil, syntaxError(file, data, syntax)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if budget := maxValues; !expandAliases(root, maxDepth, &budget) {
		return nil, fmt.Errorf("%s: a schema may have up to %d values, nested up to %d deep; is this the right file?", file, maxValues, maxDepth)
	}
	return root, nil
}

// syntaxError names the characters that word processors and web pages bring, which YAML's messages do not.
func syntaxError(file string, data []byte, err *yaml.LoadError) error {
	lines := strings.Split(string(data), "\n")
	number := min(max(err.Mark.Line, 1), len(lines))
	first := number
	if err.ContextMark.Line > 0 {
		first = min(err.ContextMark.Line, number)
	}
	fix := fmt.Sprintf("check the indentation, brackets and quotes from line %d on, and put quotes round text that holds ': ' or starts with '{'", first)
	switch line := lines[number-1]; {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		fix = "indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		fix = "remove the Markdown fence"
	case bytes.ContainsRune(data, '\u00a0'):
		fix = "replace the file's no-break spaces with plain ones; if that is not it, " + fix
	}
	return fmt.Errorf("%s:%d: not YAML or JSON: %s; %s", file, number, err.Message, fix)
}

func parseYAML(data []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("the schema is empty; 'chatie-local schema show general' prints one to start from")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case absent(document.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("a second YAML document starts on line %d; remove the '---'", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

func parseJSON(data []byte) (*yaml.Node, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	open := []*yaml.Node{{}}
	for line, counted := 1, int64(0); ; counted = decoder.InputOffset() {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0].Content[0], nil
		}
		if err != nil {
			return nil, err
		}
		line += bytes.Count(data[counted:decoder.InputOffset()], []byte("\n"))
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Line: line}
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			node.Kind = yaml.MappingNode
		case json.Delim('['):
			node.Kind = yaml.SequenceNode
		case nil:
			node.Tag = "!!null"
		default:
			node.Value = fmt.Sprint(token)
		}
		parent := open[len(open)-1]
		parent.Content = append(parent.Content, node)
		if node.Kind != yaml.ScalarNode {
			open = append(open, node)
		}
	}
}

// expandAliases reports whether the tree stays within the depth and the budget of values.
func expandAliases(node *yaml.Node, depth int, budget *int) bool {
	if *budget--; *budget < 0 || depth < 0 {
		return false
	}
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
		if !expandAliases(node.Content[i], depth-1, budget) {
			return false
		}
	}
	return true
}
