package tasks

import (
	"regexp"
	"slices"
	"strings"

	"chatie-local/grammar"
	"chatie-local/record"
)

// The ways in which a text can stand to a relation or an event.
const (
	stated    = "stated"
	unrelated = "unrelated"
)

var (
	assertions  = []string{stated, record.Negated, record.Alleged, record.Conditional}
	stances     = append(slices.Clone(assertions), unrelated)
	stanceShape = grammar.Choice(stances...)
)

// A language marks denial, hearsay and condition with a small set of words. They are a prior, not a rule: the model's
// odds are weighed by whether such a word governs the item, stands elsewhere in the sentence, or is missing. Calling a
// denial a fact is the worse mistake, so a model must be very sure to overrule a word that governs.
const (
	governed        = 200
	markedElsewhere = 1
	unmarked        = 0.1
)

// marker is the words for one assertion.
type marker struct {
	words *regexp.Regexp
	// ownClause says that they govern the whole sentence, as a condition or a source does. A denial governs only its clause.
	ownClause bool
}

func newMarker(ownClause bool, words, characters string) marker {
	return marker{regexp.MustCompile(`(?i)\b(` + words + `)\b|` + characters), ownClause}
}

// "May" is also a month, and "No." a number.
var (
	denial = newMarker(false, `no \w+|not|never|none|nor|neither|nobody|nothing|without|cannot|\w+n['’]t|den(y|ie[sd]|ying)|refus(e[sd]?|ing)|`+
		`fail(s|ed)? to|prohibit\w*|forbid\w*|absen(t|ce)|negative for|free of|ruled out|excluded`, `不|未|没|无|否认|拒绝|禁止`)
	condition = newMarker(true, `if|unless|provided that|should|would|could|subject to|in the event|in case|on condition|conditional|contingent|`+
		`as long as|so long as|assuming|depending|risk of|watch for|monitor for`, `如果|若|倘|除非|一旦|假如|只要|必要时`)
	// markers serve the built-in assertions, and the options of the same names in a schema's own assertion attribute.
	markers = map[string]marker{
		record.Negated: denial, "absent": denial, record.Conditional: condition, "hypothetical": condition,
		record.Alleged: newMarker(true, `alleg\w+|claim(s|ed) (that|to)|contend\w*|assert(s|ed)|argue[sd]|accuse[sd]|purport\w*|reportedly|supposedly|`+
			`according to|suspect(s|ed)|believe[sd]|maintain(s|ed) that|insist(s|ed)|aver(s|red)|blame[sd]|rumou?r\w*`, `诉称|辩称|声称|据称|指控|主张|涉嫌|怀疑`),
		"possible": newMarker(false, `possibl[ey]|probabl[ey]|likely|(?-i:may)|might|suspect(ed)?|suspicio\w+|suggest\w*|questionable|rule out|concern(ing)? for|`+
			`cannot be (excluded|ruled out)|differential|presum\w+`, `可能|疑似|待排|不排除`),
		"historical": newMarker(false, `history of|previous(ly)?|prior|former(ly)?|in the past|years ago|as a child|childhood|resolved`, `既往|曾|病史`),
		"someone_else": newMarker(false, `family history|mother|father|parents?|sister|brother|siblings?|aunt|uncle|grand(mother|father|parents?)|`+
			`cousin|son|daughter|wife|husband|partner`, `家族史|父亲|母亲|兄弟|姐妹`),
	}
)

// assertionOf picks among options, of which the first is the plain fact, by the model's odds for them.
func (s *sentence) assertionOf(item *candidate, options []string, odds []float64) string {
	text, clause := s.windows[0].Text, s.clauseOf(item)
	weighed, pooled := slices.Clone(odds[1:len(options)]), 0.0
	for i, option := range options[1:] {
		switch m, known := markers[option]; {
		case !known:
		case m.words.MatchString(clause) || m.ownClause && m.words.MatchString(text):
			weighed[i] *= governed
		case m.words.MatchString(text):
			weighed[i] *= markedElsewhere
		default:
			weighed[i] *= unmarked
		}
		pooled += weighed[i]
	}
	if pooled <= odds[0] {
		return options[0]
	}
	return options[1+slices.Index(weighed, slices.Max(weighed))]
}

var (
	clauseStart = regexp.MustCompile(`(?i)[,;，；]|\b(but|however|although|though|whereas|while|because)\b|但`)
	// What follows "with" or "without" is about something else.
	clauseEnd  = regexp.MustCompile(clauseStart.String() + `|\b(with|without|and)\b`)
	listGoesOn = regexp.MustCompile(`(?i)^\s*([,.，。]|$|(and|or|nor)\b)`)
)

// clauseOf is the part of the sentence around an item's mentions, less an entity's own words. In "no fever, cough
// or rash", each entity's clause reaches back to the start of the list.
func (s *sentence) clauseOf(item *candidate) string {
	text := []byte(s.windows[0].Text)
	start, end := len(text), 0
	for _, place := range item.places {
		if place.Text > 0 {
			start = 0 // Whatever stands for the earlier mention comes before the other.
			continue
		}
		start, end = min(start, place.Start), max(end, place.End)
		if item.kind == entity {
			copy(text[place.Start:], strings.Repeat("_", place.End-place.Start))
		}
	}
	inList := item.kind == entity && listGoesOn.Match(text[end:])
	if after := clauseEnd.FindIndex(text[end:]); after != nil {
		text = text[:end+after[0]]
	}
	const longestItem = 3 // Words between two commas of a list.
	for _, before := range slices.Backward(clauseStart.FindAllIndex(text[:start], -1)) {
		if !inList || text[before[0]] != ',' || len(strings.Fields(string(text[before[1]:start]))) > longestItem {
			return string(text[before[1]:])
		}
		start = before[0]
	}
	return string(text)
}

func (c *candidate) setAssertion(stance string) {
	if stance != stated {
		c.attributes = record.Attributes{record.Assertion: stance}
	}
}
