package scripted

import (
	"fmt"
	"regexp"
	"strings"
)

var fullName = regexp.MustCompile(`[A-Z][a-z]+ [A-Z][a-z]+`)

// FullNames is a Script that takes any two capitalised words for a person.
func FullNames(turn, line string) []string {
	names := fullName.FindAllString(Sentence(turn), -1)
	if len(names) == 0 {
		return Complete(nil, line)
	}
	lines := []string{"Types: [\"person\"]\n", "person: [\"" + strings.Join(names, `","`) + "\"]\n"}
	for _, name := range names {
		lines = append(lines, fmt.Sprintf("%q: \"person\"\n", name))
	}
	return Complete(lines, line)
}
