package schema

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// The everyday schemas are in the order in which FromTypes borrows from them.
var (
	everyday   = []string{"general", "contract", "litigation", "clinical"}
	benchmarks = []string{"conllpp", "msra", "nyt11", "duie2", "duee1", "ace05"}
)

// Builtin names the schemas that are part of the program.
func Builtin() []string {
	return slices.Concat(everyday, benchmarks)
}

// Load reads a built-in schema, or a YAML or JSON file. "FILE#NAME" picks one ontology of a file that has several.
func Load(nameOrPath string) (*Schema, error) {
	if isBuiltin(nameOrPath) {
		name := fold(nameOrPath)
		data, err := builtinFiles.ReadFile("builtin/" + name + ".yaml")
		if err != nil {
			return nil, err
		}
		return Parse(name, data)
	}
	path, ontology := splitOntology(nameOrPath)
	root, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return build(path, ontology, root)
}

// Parse reads a schema from YAML or JSON. Errors call it name, as does the schema if it has no name of its own.
func Parse(name string, data []byte) (*Schema, error) {
	root, err := readTree(name, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return build(name, "", root)
}

// Ontologies names the ontologies of a file, in the file's order. It returns nil for whatever Load takes as one schema.
func Ontologies(path string) ([]string, error) {
	if isBuiltin(path) {
		return nil, nil
	}
	path, ontology := splitOntology(path)
	root, err := readFile(path)
	if err != nil || ontology != "" {
		return nil, err
	}
	p := newParser(path)
	return keysOf(p.ontologies(root)), p.err()
}

func isBuiltin(name string) bool {
	return slices.Contains(Builtin(), fold(name))
}

// splitOntology lets a file whose own name holds a '#' win.
func splitOntology(nameOrPath string) (path, ontology string) {
	at := strings.LastIndexByte(nameOrPath, '#')
	if _, err := os.Stat(nameOrPath); err == nil || at <= 0 {
		return nameOrPath, ""
	}
	return nameOrPath[:at], nameOrPath[at+1:]
}

func readFile(path string) (*yaml.Node, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("schema %q is neither a file nor built in; %s", path, suggest(path, Builtin()))
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readTree(path, file)
}

func build(file, ontology string, root *yaml.Node) (*Schema, error) {
	p := newParser(file)
	ontologies := p.ontologies(root)
	if err := p.err(); err != nil {
		return nil, err
	}
	names := keysOf(ontologies)
	s := &Schema{Name: file}
	switch at := slices.Index(names, ontology); {
	case at >= 0:
		root, s.Name = ontologies[at].value, file+"#"+ontology
	case names != nil && ontology == "":
		return nil, fmt.Errorf("%s holds %d ontologies; pick one, as in %s#%s: %s", file, len(names), file, names[0], strings.Join(names, ", "))
	case names != nil:
		return nil, fmt.Errorf("%s has no ontology %q; %s", file, ontology, suggest(ontology, names))
	case ontology != "":
		return nil, fmt.Errorf("%s has no ontologies; remove #%s", file, ontology)
	}
	p.schema(root, s)
	if err := p.err(); err != nil {
		return nil, err
	}
	s.Warnings = p.warnings
	return s, nil
}

// ontologies returns nil for an ordinary schema.
func (p *parser) ontologies(root *yaml.Node) []pair {
	if root.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i < len(root.Content); i += 2 {
		if root.Content[i].Value == "ontologies" {
			return p.pairs(p.fields(root, "a file of ontologies", "ontologies")["ontologies"], "ontologies")
		}
	}
	return nil
}
