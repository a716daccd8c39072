package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A suggestion compares a name with all others, so these keep the time linear in the file's size.
const (
	maxFaults        = 10
	maxComparedKinds = 50
)

// parser reads values from a tree. It notes a fault and goes on, so that one run reports several.
// A nil node is a key that was left out.
type parser struct {
	file     string
	faults   []error
	warnings []string
	// ignored and otherKinds hold the keys and types already seen, so that each is warned of once.
	ignored, otherKinds map[string]bool
}

func newParser(file string) *parser {
	return &parser{file: file, ignored: map[string]bool{}, otherKinds: map[string]bool{}}
}

func (p *parser) failf(at *yaml.Node, format string, args ...any) {
	if !p.full() {
		p.faults = append(p.faults, fmt.Errorf("%s:%d: %s", p.file, at.Line, fmt.Sprintf(format, args...)))
	}
}

func (p *parser) warnf(at *yaml.Node, format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf("%s:%d: %s", p.file, at.Line, fmt.Sprintf(format, args...)))
}

func (p *parser) full() bool { return len(p.faults) >= maxFaults }

func (p *parser) err() error { return errors.Join(p.faults...) }

func absent(n *yaml.Node) bool {
	return n == nil || n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}

func isKind(n *yaml.Node, kind yaml.Kind) bool { return !absent(n) && n.Kind == kind }

// text takes any scalar as it was written, so that 007 and 1.50 stay what they are.
func (p *parser) text(n *yaml.Node, what string) string {
	if absent(n) {
		return ""
	}
	if n.Kind != yaml.ScalarNode {
		p.failf(n, "%s must be text, not a list or a mapping; put quotes round it", what)
	}
	return n.Value
}

// prose is text on one line.
func (p *parser) prose(n *yaml.Node, what string) string {
	return strings.Join(strings.Fields(p.text(n, what)), " ")
}

func (p *parser) number(n, parent *yaml.Node, what string) int {
	value, err := strconv.Atoi(p.text(n, what))
	if err != nil {
		p.failf(parent, "%s must be a whole number", what)
	}
	return value
}

// list takes a lone scalar as a list of one.
func (p *parser) list(n *yaml.Node, what string) []*yaml.Node {
	switch {
	case absent(n):
		return nil
	case n.Kind == yaml.ScalarNode:
		return []*yaml.Node{n}
	case n.Kind == yaml.MappingNode:
		p.failf(n, "%s must be a list; start each item with '- '", what)
		return nil
	}
	return n.Content
}

type pair struct{ key, value *yaml.Node }

func keysOf(pairs []pair) []string {
	var keys []string
	for _, entry := range pairs {
		keys = append(keys, entry.key.Value)
	}
	return keys
}

func (p *parser) pairs(n *yaml.Node, what string) []pair {
	if absent(n) {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		p.failf(n, "%s must be a mapping, written as 'key: value'", what)
		return nil
	}
	var pairs []pair
	lines := map[string]int{}
	for entry := range slices.Chunk(n.Content, 2) {
		key := entry[0]
		switch line, seen := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode || key.ShortTag() == "!!merge":
			p.failf(key, "a key of %s must be plain text; write the keys out", what)
		case seen:
			p.failf(key, "this key of %s is on line %d already; join the two, or start a new item with '- '", what, line)
		default:
			lines[key.Value] = key.Line
			pairs = append(pairs, pair{key, entry[1]})
		}
	}
	return pairs
}

// fields returns a mapping's known keys. A key that resembles a known one is a fault. Any other is
// ignored with a warning, because data sets keep notes of their own in their label files.
func (p *parser) fields(n *yaml.Node, what string, known ...string) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	for _, entry := range p.pairs(n, what) {
		key := entry.key.Value
		if slices.Contains(known, key) {
			fields[key] = entry.value
		} else if meant := meantKey(key, known); meant != "" {
			p.failf(entry.key, "%s has no key %q; did you mean %q?", what, key, meant)
		} else if absent(entry.value) && n.Style&yaml.FlowStyle != 0 {
			p.failf(entry.key, "a comma cuts a value of %s short; put quotes round the value", what)
		} else if !p.ignored[what+key] {
			p.ignored[what+key] = true
			p.warnf(entry.key, "ignored the key %q; %s has %s", key, what, strings.Join(known, ", "))
		}
	}
	return fields
}

// name reads a name that must be there; parent gives the line if it is not.
func (p *parser) name(n, parent *yaml.Node, what string) string {
	name := strings.TrimSpace(p.text(n, "the name of "+what))
	if err := checkName(name); err != nil && (absent(n) || n.Kind == yaml.ScalarNode) {
		p.failf(parent, "%s %v", what, err)
	}
	return name
}

// optionalName is name, for a key that may be left out or empty.
func (p *parser) optionalName(n *yaml.Node, what string) string {
	if absent(n) || n.Kind == yaml.ScalarNode && n.Value == "" {
		return ""
	}
	return p.name(n, n, what)
}

// choose returns the schema's spelling of the name at n, which must be one of the choices.
func choose[T named](p *parser, n, parent *yaml.Node, what string, choices index[T]) T {
	name := p.name(n, parent, what)
	found, ok := choices.find(name)
	if !ok && name != "" && !p.full() {
		p.failf(n, "%q is not %s that the schema allows here; %s", name, what, suggest(name, namesOf(choices.all)))
	}
	return found
}
