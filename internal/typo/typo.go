// Package typo finds the name that a mistyped one was meant to be.
package typo

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// maxLength bounds the time of a comparison, which is quadratic.
const maxLength = 200

// Nearest returns the choice that written is a slip for, or its start, or "". It allows one slip in four letters.
func Nearest(written string, choices []string) string {
	written = strings.ToLower(strings.TrimSpace(written))
	if utf8.RuneCountInString(written) > maxLength {
		return ""
	}
	best, fewest := "", maxLength
	for _, choice := range choices {
		folded := strings.ToLower(strings.TrimSpace(choice))
		slips := edlib.OSADamerauLevenshteinDistance(written, folded)
		similar := slips <= (utf8.RuneCountInString(choice)+1)/4 || len(written) >= 3 && strings.HasPrefix(folded, written)
		if similar && slips < fewest {
			best, fewest = choice, slips
		}
	}
	return best
}

// Hint asks whether the nearest choice was meant. With none near, it gives the other advice.
func Hint(written string, choices []string, otherwise string) string {
	if meant := Nearest(written, choices); meant != "" {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return otherwise
}
