package document

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// line is a line that is not blank.
type line struct {
	text   string // trimmed
	start  int    // where text begins in the document, in bytes
	width  int    // in characters, with the indent
	blanks int    // blank lines and drawn rules before it
}

// lines yields the lines of text, which end with LF, CRLF or CR.
func lines(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		blanks := 0
		for start := 0; start < len(text); {
			end := start
			for end < len(text) && text[end] != '\n' && text[end] != '\r' {
				end++
			}
			indented := strings.TrimRightFunc(text[start:end], unicode.IsSpace)
			trimmed := strings.TrimLeftFunc(indented, unicode.IsSpace)
			if trimmed == "" || isRule(trimmed) {
				blanks++
			} else {
				if !yield(line{trimmed, start + len(indented) - len(trimmed), utf8.RuneCountInString(indented), blanks}) {
					return
				}
				blanks = 0
			}
			start = end + 1
			if strings.HasPrefix(text[end:], "\r\n") {
				start++
			}
		}
	}
}

// linePairs yields each line with the one after it.
func linePairs(text string) iter.Seq2[line, line] {
	return func(yield func(line, line) bool) {
		var above line
		for below := range lines(text) {
			if above.text != "" && !yield(above, below) {
				return
			}
			above = below
		}
	}
}

func isRule(text string) bool {
	return len(text) > 3 && strings.TrimLeft(text, "-=_*~|+:`—─═ ") == "" || text == "---" || text == "```"
}

// A marker numbers or bullets an item. The group that matches is its kind.
var markerPattern = regexp.MustCompile(`^(?:([-*+–•◦▪●■‣·#]#*)|(\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+)|` +
	`(\((?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\))|((?:[a-zA-Z]|[IVX]{2,5}|[ivx]{2,5})[.)]))(?:\s|$)|` +
	`^([一二三四五六七八九十\d]{1,3}、|（[一二三四五六七八九十\d]{1,3}）)`)

// marker gives the kind and the length of the list marker that text starts with, or zeros.
func marker(text string) (kind, length int) {
	if len(text) > 1 && unicode.IsLetter(rune(text[0])) && text[0] < utf8.RuneSelf && !strings.ContainsRune(".)IVXivx", rune(text[1])) {
		return 0, 0 // An ordinary word, found without the pattern's cost.
	}
	match := markerPattern.FindStringSubmatchIndex(text[:min(len(text), longestWord)])
	for group := 1; 2*group < len(match); group++ {
		if match[2*group] >= 0 {
			return group, match[2*group+1]
		}
	}
	return 0, 0
}

func isBareMarker(text string) bool {
	_, length := marker(text)
	return length > 0 && length == len(text)
}

// labelLength gives the length of the field name that text starts with, as in "Allergies: none", or 0.
func labelLength(text string) int {
	const mostWords = 4
	name := leading(text, func(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune(" /&-'", r) })
	rest := text[len(name):]
	if name == "" || unicode.IsLower(firstRune(name)) || strings.Count(name, " ") >= mostWords {
		return 0
	}
	switch {
	case rest == ":" || strings.HasPrefix(rest, ": ") || strings.HasPrefix(rest, ":\t"):
		return len(name) + 1
	case strings.HasPrefix(rest, "：") && utf8.RuneCountInString(name) <= 2*mostWords:
		return len(name) + len("：")
	}
	return 0
}

// cellDividers counts what divides a table's row into cells.
func cellDividers(text string) int {
	return strings.Count(text, " | ") + strings.Count(text, "\t")
}
