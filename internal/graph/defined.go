package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// definitionReach is how far, in code points, a definition may end from the name that it is about.
const definitionReach = 300

const (
	quotedTerm  = `["“‘「']([^"“”「」()（）]{1,80}?)[,.]?["”’」']`
	chineseLead = `(?:以下|下)(?:均|统一)?(?:简称|称)为?[:：]?`
	// englishLead allows no "together" or "each", which define a group.
	englishLead = `(?i:(?:the|hereinafter|hereafter|herein|called|referred|to|as|known|or)[\s,:]+)*`
	shortForm   = `(\p{L}[\p{L}\d.&-]{1,9})`
)

var (
	// These find each term that the document defines, whether or not its meaning was extracted.
	termsInside   = regexp.MustCompile(`(?:^|[^\p{Latin}\d])` + quotedTerm + `|` + chineseLead + `([^"“「()（），,]{1,40})`)
	termThatMeans = regexp.MustCompile(`^` + quotedTerm + `\s+(?:means|shall\s+mean|refers\s+to)`)
	abbreviation  = regexp.MustCompile(`^[(（]` + shortForm + `[)）]`)

	// definition follows a name, perhaps after a phrase such as ", a Delaware corporation".
	definition = regexp.MustCompile(`^(?:,\s+an?\s[^();"“]*?)?[\s,]*[(（]\s*(?:` +
		englishLead + quotedTerm + `|` + chineseLead + `["“「]?([^"“”「」()（），,]{1,40})["”」]?)` +
		`(?:\s+or\s+` + englishLead + quotedTerm + `)?\s*[)）]`)
	sentenceEnd = regexp.MustCompile(`\p{Ll}{4}\.\s+\p{Lu}`)
	conjunction = regexp.MustCompile(`^[\s,]*(?:and|or|&|和|与|及|、)\s*(?:the\s+)?$`)
)

// joinDefinedTerms joins each term that the document defines to the one name that it is defined as.
// The two must have the same type: in `Ada Reed of Leeds ("Tenant")` the tenant is not Leeds.
func (n *names) joinDefinedTerms(text string) {
	for _, term := range definedTerms(text) {
		for _, found := range n.byKey[spellingKey(term)] {
			found.local, found.defined = true, true
		}
	}
	slices.SortStableFunc(n.places, func(a, b place) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	meanings := map[*name][]*name{}
	define := func(term, meaning *name) {
		if term != meaning && (term.class.key == meaning.class.key || term.class.name == "") {
			meanings[term] = append(meanings[term], meaning)
		}
	}
	var previous place
	for _, here := range n.places {
		if here.End <= previous.End {
			continue // The definition is about the name around this one.
		}
		for _, term := range n.termsAfter(here, previous) {
			for _, found := range n.byKey[spellingKey(term)] {
				define(found, here.name)
			}
		}
		if n.spellsOut(here, previous) {
			previous.name.local, previous.name.defined = true, true
			define(previous.name, here.name)
		}
		previous = here
	}
	for _, term := range n.all {
		if meaning := slices.Compact(meanings[term]); len(meaning) == 1 && len(meaning[0].titles) < 2 {
			term.standFor(meaning[0])
		}
	}
}

// termsAfter returns the terms that a bracket after a name defines as that name.
func (n *names) termsAfter(here, previous place) []string {
	following := n.text[here.End:min(len(n.text), here.End+definitionReach)]
	next := slices.IndexFunc(following, func(r rune) bool { return !unicode.IsSpace(r) })
	if next < 0 || !strings.ContainsRune(",(（", following[next]) {
		return nil
	}
	// Both forms end with the first closing bracket.
	closing := slices.IndexFunc(following, func(r rune) bool { return r == ')' || r == '）' })
	after := string(following[next:max(next, closing+1)])
	if match := abbreviation.FindStringSubmatch(after); match != nil && abbreviates(match[1], here.name.spelling) {
		return match[1:]
	}
	match := definition.FindStringSubmatch(after)
	if match == nil || sentenceEnd.MatchString(match[0]) {
		return nil
	}
	if previous.name != nil && previous.name.class.key == here.name.class.key && conjunction.MatchString(n.between(previous, here)) {
		return nil // The term may be for both names.
	}
	return slices.DeleteFunc(match[1:], func(term string) bool { return term == "" })
}

// spellsOut recognises "AF (atrial fibrillation)".
func (n *names) spellsOut(here, previous place) bool {
	return previous.name != nil && here.End < len(n.text) && n.text[here.End] == ')' &&
		strings.TrimSpace(n.between(previous, here)) == "(" && abbreviates(previous.name.spelling, here.name.spelling)
}

func (n *names) between(first, second place) string {
	return string(n.text[min(first.End, second.Start):second.Start])
}

// definedTerms lists the terms in brackets, the abbreviations of the words before them, and the terms that "mean" something.
// It scans by hand: an expression run over the whole text was the slowest step of an export.
func definedTerms(text string) []string {
	var terms []string
	opening := -1
	for at, r := range text {
		switch r {
		case '(', '（':
			opening = at
		case ')', '）':
			if opening >= 0 {
				terms = append(terms, termsInBracket(text[opening:at+utf8.RuneLen(r)], text[max(0, opening-definitionReach):opening])...)
			}
			opening = -1
		case '"', '“', '‘', '\'':
			if match := termThatMeans.FindStringSubmatch(text[at:min(len(text), at+definitionReach)]); match != nil {
				terms = append(terms, match[1])
			}
		}
	}
	return terms
}

func termsInBracket(bracket, before string) []string {
	if match := abbreviation.FindStringSubmatch(bracket); match != nil && abbreviatesEnd(match[1], before) {
		return match[1:]
	}
	if !strings.ContainsAny(bracket, `"“‘「'称`) {
		return nil
	}
	var terms []string
	for _, match := range termsInside.FindAllStringSubmatch(bracket, -1) {
		terms = append(terms, match[1]+match[2])
	}
	return terms
}

// abbreviatesEnd tries the last words of text, up to two for each letter.
func abbreviatesEnd(short, text string) bool {
	fields := strings.Fields(text)
	for start := max(0, len(fields)-2*utf8.RuneCountInString(short)); start < len(fields); start++ {
		if abbreviates(short, strings.Join(fields[start:], " ")) {
			return true
		}
	}
	return false
}

// abbreviates reports whether short has capitals, starts as long does, and has its letters in long's order.
func abbreviates(short, long string) bool {
	if tail := string([]rune(short + " ")[1:]); tail == strings.ToLower(tail) {
		return false
	}
	letters, rest := strings.Join(words(short), ""), strings.Join(words(long), "")
	if len(letters) >= len(rest) {
		return false
	}
	for i, letter := range letters {
		at := strings.IndexRune(rest, letter)
		if at < 0 || i == 0 && at > 0 {
			return false
		}
		rest = rest[at+utf8.RuneLen(letter):]
	}
	return true
}
