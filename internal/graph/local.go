package graph

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// partialChineseName matches a surname alone, with a title, or with the given name withheld.
var partialChineseName = regexp.MustCompile(`^.$|某|(先生|女士|小姐|医生|律师|法官|老师)$|^(患者|病人|原告|被告人?|上诉人|当事人)$`)

// particles are part of a surname, so "Van Dijk" is no more than that.
var particles = strings.Fields("van von der den de del della di da dos du la le ter ten el al bin ibn st")

// fullPersonalName reports whether a name says enough to mean one person in every document:
// it has two parts that are spelled out, and neither is in lower case.
func fullPersonalName(spelling string) bool {
	all := words(spelling)
	if first, _ := utf8.DecodeRuneInString(all[0]); unicode.In(first, unicode.Han, unicode.Hangul, unicode.Katakana) {
		return !partialChineseName.MatchString(strings.Join(all, ""))
	}
	spelledOut := 0
	// A hyphen joins two surnames into one.
	for _, part := range strings.FieldsFunc(spelling, func(r rune) bool { return unicode.IsSpace(r) || r == '.' || r == ',' }) {
		first, _ := utf8.DecodeRuneInString(part)
		word := fold(part)
		if unicode.IsLetter(first) && (word != part || !unicode.IsLower(first)) &&
			!isInitial(word) && !slices.Contains(titles, word) && !slices.Contains(particles, word) {
			spelledOut++
		}
	}
	return spelledOut > 1
}

func isCompany(words []string) bool {
	return len(words) > 1 && slices.Contains(legalForms, words[len(words)-1])
}

var (
	// pointing starts a phrase that means something only where it stands. "HER 2" is a protein.
	pointing = regexp.MustCompile(`^(?:[Hh]is|[Hh]er|[Ii]ts|[Tt]heir|[Mm]y|[Oo]ur|[Yy]our|[Tt]his|[Tt]hat|[Ss]aid)\s|^[Tt]he\s.*['’]s\s+\p{Ll}+$`)
	// notAName finds an article, a pronoun or a possessive in what is typed as a person.
	notAName = regexp.MustCompile(`(?i)^(?:the|his|her|their|my|our|your)\s|['’]s\s`)
)

// isDescription reports whether a mention of the name describes its bearer, as "his wife" and "the Receiving Party" do.
func (n *name) isDescription(spelling, wordBefore string) bool {
	if len(n.words) == 1 {
		return describes(spelling, wordBefore)
	}
	c := n.class
	switch {
	case pointing.MatchString(spelling):
		return true
	case c.people && !isCompany(n.words) && (notAName.MatchString(spelling) || strings.EqualFold(wordBefore, "the")):
		return true
	}
	return (c.people || c.organisations || c.name == "") && slices.Contains(partyWords, n.words[len(n.words)-1])
}

var chineseDescription = regexp.MustCompile(`^(该|本|贵|我)(公司|院|局|行|单位|合同|协议)$|^[甲乙丙丁]方$`)

// describes reports whether a one-word name is a description, as in "the Company" or "the patient".
// An abbreviation, as in "the FDA", is a name.
func describes(spelling, wordBefore string) bool {
	if article, word, found := strings.Cut(spelling, " "); found {
		wordBefore, spelling = article, word
	} else if spelling == strings.ToLower(spelling) {
		return chineseDescription.MatchString(spelling)
	}
	return strings.EqualFold(wordBefore, "the") && (wordBefore == "THE" || spelling != strings.ToUpper(spelling))
}
