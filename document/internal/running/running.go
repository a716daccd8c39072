// Package running finds the headers, footers and page numbers that repeat from page to page.
package running

import (
	"cmp"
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
	stretches := findStretches(edges)
	keys := make([][]string, len(edges))
	for page, lines := range edges {
		for _, line := range lines {
			forms := formsOf(line, page+1)
			i := slices.IndexFunc(forms, func(f form) bool {
				pages := stretches[formOnPage{f.text, page}].pages
				return pages > 2 || pages == 2 && (f.paged || len(edges) == 2)
			})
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

type formOnPage struct {
	text string
	page int
}

// stretch counts the pages that have a form, with no more than one page between two of them: left and right pages
// may differ. A line that comes back only now and then is part of the body.
type stretch struct{ pages int }

func findStretches(edges [][]string) map[formOnPage]*stretch {
	stretches := map[formOnPage]*stretch{}
	for page, lines := range edges {
		for _, line := range lines {
			for _, f := range formsOf(line, page+1) {
				if here := (formOnPage{f.text, page}); stretches[here] == nil {
					stretches[here] = cmp.Or(stretches[formOnPage{f.text, page - 1}], stretches[formOnPage{f.text, page - 2}], &stretch{})
					stretches[here].pages++
				}
			}
		}
	}
	return stretches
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
