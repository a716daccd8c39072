// Package running finds the headers, footers and page numbers that repeat from page to page.
package running

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Depth is how many lines at the top and at the bottom of a page can be running lines.
const Depth = 4

var (
	numberPattern   = regexp.MustCompile(`\d+`)
	distancePattern = regexp.MustCompile(`\x00-?\d+`)
)

// form is a line with none, one or two of its numbers read as counting pages. A court's stamp has two.
type form struct {
	text string
	// paged means that one of those numbers is low enough to be the page's own, and so not, say, an invoice's.
	paged bool
}

// Find takes the lines at one edge of each page, outermost first, and gives a key for each that is a running line.
// Lines with the same key say the same, but for the page number.
func Find(edges [][]string) [][]string {
	pagesWith, lastPage := map[string]int{}, map[string]int{}
	for page, lines := range edges {
		for _, line := range lines {
			for _, f := range formsOf(line, page+1) {
				if lastPage[f.text] != page+1 {
					lastPage[f.text] = page + 1
					pagesWith[f.text]++
				}
			}
		}
	}
	runs := func(f form) bool {
		return pagesWith[f.text] > 2 || pagesWith[f.text] == 2 && (f.paged || len(edges) == 2)
	}
	keys := make([][]string, len(edges))
	for page, lines := range edges {
		for _, line := range lines {
			forms := formsOf(line, page+1)
			i := slices.IndexFunc(forms, runs)
			if i < 0 {
				break
			}
			key := forms[0].text
			if forms[i].paged { // Numbering may start again, as in each opinion of a judgment.
				key = distancePattern.ReplaceAllString(forms[i].text, "")
			}
			keys[page] = append(keys[page], key)
		}
	}
	return keys
}

// formsOf gives the line as it is first.
func formsOf(line string, page int) []form {
	const mostNumbers, longestLine = 4, 300
	plain := form{text: strings.Join(strings.Fields(line), " ")}
	forms := []form{plain}
	if len(plain.text) > longestLine {
		return forms
	}
	numbers := numberPattern.FindAllStringIndex(plain.text, -1)
	numbers = numbers[max(0, len(numbers)-mostNumbers):]
	for i, number := range numbers {
		one := plain.counting(page, number)
		forms = append(forms, one)
		for _, earlier := range numbers[:i] {
			forms = append(forms, one.counting(page, earlier))
		}
	}
	return forms
}

// counting replaces the number at a byte range with its distance from the page's.
func (f form) counting(page int, number []int) form {
	value, err := strconv.Atoi(f.text[number[0]:number[1]])
	if err != nil {
		return f
	}
	return form{f.text[:number[0]] + "\x00" + strconv.Itoa(value-page) + f.text[number[1]:], f.paged || value <= page}
}
