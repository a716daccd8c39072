package fuzzy

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`

var (
	// Dates such as 01/02/2024 are ambiguous, and stay three numbers.
	dateForms = []*regexp.Regexp{
		regexp.MustCompile(`\b(?P<d>\d{1,2})(?:st|nd|rd|th)?\s+(?:of\s+)?(?P<m>` + month + `)[a-z]*[\s.,]+(?P<y>\d{4})\b`),
		regexp.MustCompile(`\b(?P<m>` + month + `)[a-z]*[\s.]+(?:the\s+)?(?P<d>\d{1,2})(?:st|nd|rd|th)?[\s,]+(?P<y>\d{4})\b`),
		regexp.MustCompile(`\b(?P<y>\d{4})\s*[-/年]\s*(?P<m>\d{1,2})\s*[-/月]\s*(?P<d>\d{1,2})(?:日|\b)`),
	}
	wordPattern = regexp.MustCompile(
		`\d{4}-\d\d-\d\d|(?:\B-)?(?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.\d+)?|\p{Han}|(?:[^\PL\p{Han}]|\pM)+`)
	spelling = strings.NewReplacer("_", " ", "'", "", "’", "", "−", "-")
)

// normalWords splits a text into lower-case words, numbers, dates and single Chinese characters.
func normalWords(text string) []string {
	text = spelling.Replace(strings.ToLower(norm.NFKC.String(text)))
	if strings.ContainsFunc(text, unicode.IsDigit) {
		for _, form := range dateForms {
			text = form.ReplaceAllStringFunc(text, func(date string) string { return isoDate(form, date) })
		}
	}
	words := wordPattern.FindAllString(text, -1)
	for i, word := range words {
		if isNumber(word) {
			words[i] = plainNumber(word)
		}
	}
	return words
}

func isoDate(form *regexp.Regexp, written string) string {
	numeric := form.ReplaceAllString(written, "$y $m $d")
	for _, layout := range []string{"2006 Jan 2", "2006 1 2"} {
		if date, err := time.Parse(layout, numeric); err == nil {
			return " " + date.Format(time.DateOnly) + " "
		}
	}
	return written
}

func isNumber(word string) bool {
	last := word[len(word)-1]
	return '0' <= last && last <= '9'
}

func plainNumber(number string) string {
	number = strings.ReplaceAll(number, ",", "")
	if strings.Contains(number, ".") {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	return number
}
