package graph

import (
	"slices"
	"strings"
	"unicode"
)

// maxNamesakes keeps the search linear. A name whose every word is in more names than this is left alone.
const maxNamesakes = 200

// joinShortNames joins the name of a person or an organisation to the one longer name that it fits.
func (n *names) joinShortNames() {
	var proper []*name
	for _, found := range n.all {
		if found.class.people || found.class.organisations {
			proper = append(proper, found)
		}
	}
	// Longest first, so that "Kestrel Labs" is known to be "Kestrel Labs Ltd" when "Kestrel" comes up.
	slices.SortStableFunc(proper, func(a, b *name) int { return b.length() - a.length() })
	withWord := map[string][]*name{}
	for _, short := range proper {
		if long := onlyFit(short, withWord); long != nil && short.mayShorten() {
			short.standFor(long)
		}
		for _, word := range short.words {
			withWord[word] = append(withWord[word], short)
		}
	}
}

func (n *name) length() int {
	length := 0
	for _, word := range n.words {
		length += len(word)
	}
	return length
}

// mayShorten is false where the document or the user has said what the name means, and of common nouns.
func (n *name) mayShorten() bool {
	return !n.defined && n.preferred == "" && len(n.titles) < 2 && strings.ContainsFunc(n.spelling, unicode.IsUpper)
}

// onlyFit returns the longer name that short is a usual short form of, if no other holds its words.
func onlyFit(short *name, withWord map[string][]*name) *name {
	var namesakes []*name
	for _, word := range short.words {
		if isInitial(word) {
			continue
		}
		if len(withWord[word]) == 0 {
			return nil
		}
		if namesakes == nil || len(withWord[word]) < len(namesakes) {
			namesakes = withWord[word]
		}
	}
	if len(namesakes) > maxNamesakes {
		return nil
	}
	var holder, fit *name
	for _, long := range namesakes {
		// A namesake of another type counts if it could be the same sort of thing: a judge and a witness are both people.
		alike := short.class.people && long.class.people || short.class.organisations && long.class.organisations
		if !alike || !within(short.words, long.words) {
			continue
		}
		if holder != nil && holder != long.root() {
			return nil
		}
		holder = long.root()
		if short.class.key == long.class.key && shortens(short, long) {
			fit = holder
		}
	}
	return fit
}

// within reports whether long has all of short's words in order. An initial matches a word that it begins.
func within(short, long []string) bool {
	for _, word := range long {
		if len(short) > 0 && sameWord(short[0], word) {
			short = short[1:]
		}
	}
	return len(short) == 0
}

func sameWord(short, long string) bool {
	return short == long || isInitial(short) && strings.HasPrefix(long, short)
}

// linkWords in a longer name show that it is about somebody else, as in "Estate of Reed" or "Reed and Venn".
var linkWords = []string{"of", "and", "&", "for", "v", "vs"}

// shortens allows an organisation's first words, and a person's surname or given name.
func shortens(short, long *name) bool {
	if short.length() == long.length() || len(long.titles) > 1 {
		return false
	}
	for _, word := range long.words {
		if slices.Contains(linkWords, word) && !slices.Contains(short.words, word) {
			return false
		}
	}
	prefix := slices.Equal(short.words, long.words[:len(short.words)])
	if short.class.organisations {
		return prefix && len(short.titles) == 0 && sameOrganisation(short, long)
	}
	// "Ms Reed" beside an untitled "Tom Reed" is as likely to be his wife, and "Dr Reed" his son.
	if len(short.titles) > 0 && !slices.Equal(short.titles, long.titles) {
		return false
	}
	surname := short.words[len(short.words)-1] == long.words[len(long.words)-1]
	if len(short.words) > 1 {
		return surname && sameWord(short.words[0], long.words[0])
	}
	possessive := strings.Contains(strings.Map(plainRune, long.spelling), "'s ")
	return !possessive && (surname || prefix && len(short.titles) == 0)
}

var legalForms = strings.Fields("inc incorporated corp corporation co company ltd limited llc llp lp plc pc pty gmbh ag sa nv bv")

// isLegalForm takes an initial for a part of one, as in "S.A.".
func isLegalForm(word string) bool { return slices.Contains(legalForms, word) || isInitial(word) }

// sameOrganisation judges a longer name that starts with short. A legal form ends a name, so "Brill Inc Pension Plan"
// is another body. Where the type holds people too, "Ada Reed" may be the owner of "Ada Reed Consulting LLC".
func sameOrganisation(short, long *name) bool {
	rest := long.words[max(1, len(short.words)-1):]
	form := slices.IndexFunc(rest, isLegalForm)
	if form >= 0 && slices.ContainsFunc(rest[form:], func(word string) bool { return !isLegalForm(word) }) {
		return false
	}
	return !short.class.people || len(short.words) == 1 || form == 0
}
