// Package grammar describes the JSON that an answer may be. One Shape gives both a GBNF text and a
// Matcher over a token trie.
package grammar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Shape is a set of JSON texts, written with no white space.
type Shape interface {
	// compile returns the first op of a program that matches the shape and goes on to next.
	compile(next *op) *op
	// gbnf returns an expression for the shape, and adds the rules that it needs.
	gbnf(rules *ruleSet) string
	// Fits reports whether freely written JSON has the shape's structure and keeps to its choices.
	Fits(value gjson.Result) bool
}

type (
	literal string
	choice  struct{ options, escaped []string }
	span    struct{ source *Source }
	word    struct{ maxLength int }
	list    struct {
		item     Shape
		maxItems int
	}
	// sequence is shapes one after another, and members those of them that are JSON values.
	sequence struct {
		parts   []Shape
		members []Field
		isArray bool
	}
)

// Field is a member of an Object.
type Field struct {
	Key   string
	Shape Shape
}

// Choice is a string that is one of the options. There must be at least one.
func Choice(options ...string) Shape {
	escaped := make([]string, len(options))
	for i, option := range options {
		escaped[i] = escape(option)
	}
	slices.Sort(escaped)
	return choice{options, slices.Compact(escaped)}
}

// Span is a string copied from the source.
func Span(source *Source) Shape { return span{source} }

// Word is a snake_case string of at most maxLength letters and underscores.
func Word(maxLength int) Shape { return word{maxLength} }

// List is an array of up to maxItems items, or of none. The matcher ends it once an item repeats.
func List(item Shape, maxItems int) Shape { return list{item, maxItems} }

// Tuple is an array of one item of each shape.
func Tuple(items ...Shape) Shape {
	tuple := sequence{isArray: true}
	for i, item := range items {
		tuple.add(i, "[", "", Field{Shape: item})
	}
	tuple.parts = append(tuple.parts, literal("]"))
	return tuple
}

// Object has all of its fields, in order.
func Object(fields ...Field) Shape {
	var object sequence
	for i, field := range fields {
		object.add(i, "{", Quote(field.Key)+":", field)
	}
	object.parts = append(object.parts, literal("}"))
	return object
}

func (s *sequence) add(index int, opening, key string, member Field) {
	if index > 0 {
		opening = ","
	}
	s.parts = append(s.parts, literal(opening+key), member.Shape)
	s.members = append(s.members, member)
}

// Between is the shape with fixed text, such as white space, before and after it.
func Between(before string, shape Shape, after string) Shape {
	return sequence{parts: []Shape{literal(before), shape, literal(after)}}
}

// Quote writes text as the JSON string that a shape accepts for it.
func Quote(text string) string { return `"` + escape(text) + `"` }

var escaper = func() *strings.Replacer {
	pairs := []string{`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`}
	for control := range rune(0x20) {
		pairs = append(pairs, string(control), fmt.Sprintf(`\u%04x`, control))
	}
	return strings.NewReplacer(pairs...)
}()

func escape(text string) string { return escaper.Replace(text) }

func (literal) Fits(gjson.Result) bool    { return true }
func (span) Fits(value gjson.Result) bool { return value.Type == gjson.String }
func (word) Fits(value gjson.Result) bool { return value.Type == gjson.String }
func (c choice) Fits(value gjson.Result) bool {
	return value.Type == gjson.String && slices.Contains(c.options, value.Str)
}

func (l list) Fits(value gjson.Result) bool {
	return value.IsArray() && !slices.ContainsFunc(value.Array(), func(item gjson.Result) bool { return !l.item.Fits(item) })
}

func (s sequence) Fits(value gjson.Result) bool {
	if s.isArray {
		return value.IsArray() && slices.EqualFunc(s.members, value.Array(), func(member Field, item gjson.Result) bool {
			return member.Shape.Fits(item)
		})
	}
	fields := value.Map()
	return value.IsObject() && !slices.ContainsFunc(s.members, func(member Field) bool { return !member.Shape.Fits(fields[member.Key]) })
}
