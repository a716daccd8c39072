package gold

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"chatie-local/record"
)

var (
	pubTatorStart   = regexp.MustCompile(`^\s*[^|\s]+\|t\|`)
	pubTatorPassage = regexp.MustCompile(`^([^|\s]+)\|([ta])\|(.*)$`)
)

// article is a PubTator document that is being read.
type article struct {
	record.Record
	line int
	// concepts holds the first mention of each concept id.
	concepts map[string]record.Mention
	// links are the relation lines, which name concepts.
	links [][]string
}

func parsePubTator(lines []string) ([]record.Record, error) {
	var articles []*article
	linked := false
	for i, line := range lines {
		passage := pubTatorPassage.FindStringSubmatch(line)
		switch {
		case strings.TrimSpace(line) == "":
		case passage != nil && passage[2] == "t":
			articles = append(articles, &article{
				Record: record.Record{ID: passage[1], Text: passage[3], Items: record.Items{Entities: []record.Entity{}}},
				line:   i + 1, concepts: map[string]record.Mention{},
			})
		case len(articles) == 0:
			return nil, lineError{errors.New("a PubTator file starts with ID|t|TITLE at the start of a line"), i + 1}
		default:
			a := articles[len(articles)-1]
			if err := a.read(line, passage); err != nil {
				return nil, lineError{err, i + 1}
			}
			linked = linked || len(a.links) > 0
		}
	}
	records := make([]record.Record, len(articles))
	for i, a := range articles {
		if linked {
			a.link()
		}
		if err := checkPublished(&a.Record); err != nil {
			return nil, lineError{err, a.line}
		}
		records[i] = a.Record
	}
	return records, nil
}

func (a *article) read(line string, passage []string) error {
	if passage != nil && passage[1] == a.ID {
		a.Text += " " + passage[3]
		return nil
	}
	fields := strings.Split(strings.TrimRight(line, " \t"), "\t")
	if fields[0] != a.ID || len(fields) < 4 {
		return errors.New("not a PubTator abstract, mention or relation of the title above; fields are separated by tabs")
	}
	start, err := strconv.Atoi(fields[1])
	if err != nil {
		a.links = append(a.links, fields)
		return nil
	}
	end, err := strconv.Atoi(fields[2])
	if err != nil || len(fields) < 5 {
		return errors.New("a PubTator mention needs an id, a start, an end, a text and a type")
	}
	mention := record.Mention{Text: fields[3], Type: fields[4], Offsets: &record.Offsets{Start: start, End: end}}
	a.Entities = append(a.Entities, record.Entity{Mention: mention})
	if len(fields) > 5 {
		for _, concept := range strings.FieldsFunc(fields[5], func(c rune) bool { return c == '|' || c == ',' }) {
			if _, seen := a.concepts[concept]; !seen {
				a.concepts[concept] = mention
			}
		}
	}
	return nil
}

// link turns each relation between concepts into one between their first mentions.
func (a *article) link() {
	a.Relations = []record.Relation{}
	for _, fields := range a.links {
		subject, hasSubject := a.concepts[fields[2]]
		object, hasObject := a.concepts[fields[3]]
		if !hasSubject || !hasObject {
			a.Problems = append(a.Problems, "a relation was left out: its concept has no mention")
			continue
		}
		a.Relations = append(a.Relations, record.Relation{Subject: subject, Predicate: fields[1], Object: object})
	}
}
