package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"chatie-local/internal/typo"
)

const (
	maxNameLength = 200
	// maxListed keeps an error about a large schema readable.
	maxListed = 20
)

// checkName's error reads on from what the name belongs to.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("needs a name")
	case !utf8.ValidString(name):
		return errors.New("has a name that is not UTF-8; retype it")
	case utf8.RuneCountInString(name) > maxNameLength:
		return fmt.Errorf("has a name of more than %d characters; move the detail to its description", maxNameLength)
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("has a control character in its name; remove it, or write a backslash inside double quotes as \\\\")
	}
	return nil
}

// fold gives the form in which names are compared.
func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

type named interface{ label() Label }

func (q Qualifier) label() Label { return Label{Name: q.Name} }
func (a Attribute) label() Label { return Label{Name: a.Name} }

func namesOf[T named](items []T) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.label().Name
	}
	return names
}

// index finds labels by name, in any letter case.
type index[T named] struct {
	all    []T
	byName map[string]T
}

func newIndex[T named](items []T) index[T] {
	byName := make(map[string]T, len(items))
	for _, item := range items {
		byName[fold(item.label().Name)] = item
	}
	return index[T]{items, byName}
}

func (x index[T]) find(name string) (T, bool) {
	item, ok := x.byName[fold(name)]
	return item, ok
}

// suggest says what to write in place of an unknown name.
func suggest(written string, choices []string) string {
	if len(choices) == 0 {
		return "there are none, so define it first"
	}
	return typo.Hint(written, choices, "choose from "+listSome(choices))
}

func listSome(names []string) string {
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}

// otherWords are what people write for a key when they guess at it.
var otherWords = map[string][]string{
	"entity_types": {"entities", "types", "labels"},
	"relations":    {"relation_types", "relationships", "predicates", "triples"},
	"events":       {"event_types"},
	"description":  {"definition"},
	"exclude":      {"exclusions"},
	"roles":        {"arguments"},
	"arguments":    {"roles"},
	"attributes":   {"assertion"},
	"options":      {"choices", "values"},
}

// meantKey returns the known key that an unknown one was meant to be, or "".
func meantKey(key string, known []string) string {
	for _, candidate := range known {
		if slices.Contains(otherWords[candidate], fold(key)) {
			return candidate
		}
	}
	return typo.Nearest(key, known)
}
