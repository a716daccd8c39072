package grammar

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// GBNF writes the shape for llama.cpp's grammar sampler. It cannot say that a list ends at a repeat.
func GBNF(shape Shape) string {
	rules := &ruleSet{spans: map[*Source]string{}}
	root := shape.gbnf(rules)
	return "root ::= " + root + "\n" + rules.text.String()
}

type ruleSet struct {
	text  strings.Builder
	count int
	spans map[*Source]string
}

// add makes a rule and returns its name.
func (r *ruleSet) add(kind, expression string) string {
	r.count++
	name := fmt.Sprintf("%s-%d", kind, r.count)
	fmt.Fprintf(&r.text, "%s ::= %s\n", name, expression)
	return name
}

// terminal escapes whatever could break the grammar, since llama.cpp prints one that does not parse.
func terminal(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case unicode.IsPrint(r):
			quoted.WriteRune(r)
		default:
			fmt.Fprintf(&quoted, `\U%08X`, r)
		}
	}
	return `"` + quoted.String() + `"`
}

func quoted(expression string) string { return `"\"" ` + expression + ` "\""` }

func (l literal) gbnf(*ruleSet) string { return terminal(string(l)) }

func (c choice) gbnf(rules *ruleSet) string {
	options := make([]string, len(c.escaped))
	for i, option := range c.escaped {
		options[i] = terminal(option)
	}
	return quoted(rules.add("choice", strings.Join(options, " | ")))
}

// gbnf gives each unit a rule that may go on to the next, so the grammar is as long as the source.
func (s span) gbnf(rules *ruleSet) string {
	if rules.spans[s.source] == "" {
		var starts []string
		for index, units := range s.source.units {
			rest := ""
			for i, u := range slices.Backward(units) {
				text := terminal(escape(s.source.texts[index][u.start:u.end]))
				if lowered := uncapitalised(s.source.texts[index]); i == 0 && lowered != "" {
					text = "(" + text + " | " + terminal(lowered[:u.end]) + ")"
				}
				if u.blank {
					rest = text + " " + rest
					continue
				}
				if rest != "" {
					text += " (" + rest + ")?"
				}
				rest = rules.add("from", text)
				starts = append(starts, rest)
			}
		}
		rules.spans[s.source] = rules.add("span", strings.Join(starts, " | "))
	}
	return quoted(rules.spans[s.source])
}

func (w word) gbnf(rules *ruleSet) string {
	return quoted(rules.add("word", fmt.Sprintf("[a-z] [a-z_]{0,%d}", w.maxLength-1)))
}

func (l list) gbnf(rules *ruleSet) string {
	item := rules.add("item", l.item.gbnf(rules))
	return rules.add("list", fmt.Sprintf(`"[" (%s %s{0,%d})? "]"`, item, rules.add("more", `"," `+item), l.maxItems-1))
}

func (s sequence) gbnf(rules *ruleSet) string {
	parts := make([]string, len(s.parts))
	for i, part := range s.parts {
		parts[i] = part.gbnf(rules)
	}
	return strings.Join(parts, " ")
}
