package gold

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"chatie-local/record"
)

// sentence is a list of tokens joined into a text.
type sentence struct {
	text    []rune
	offsets []record.Offsets
	// err is the first range that was asked for and does not exist.
	err error
}

func joinTokens(tokens []string, gap string) *sentence {
	s := &sentence{text: []rune(strings.Join(tokens, gap))}
	start := 0
	for _, token := range tokens {
		end := start + utf8.RuneCountInString(token)
		s.offsets = append(s.offsets, record.Offsets{Start: start, End: end})
		start = end + len(gap)
	}
	return s
}

// tokenGap is a space, or nothing if most words are in a script written without spaces.
func tokenGap(tokens []string) string {
	unspaced := func(c rune) bool { return unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana) }
	lead := 0
	for _, token := range tokens {
		if strings.ContainsFunc(token, unspaced) {
			lead++
		} else if strings.ContainsFunc(token, unicode.IsLetter) {
			lead--
		}
	}
	if lead > 0 {
		return ""
	}
	return " "
}

func sentenceOf(object gjson.Result) *sentence {
	tokens := stringsOf(object.Get("tokens"))
	return joinTokens(tokens, tokenGap(tokens))
}

func stringsOf(list gjson.Result) []string {
	var texts []string
	for _, element := range list.Array() {
		texts = append(texts, element.String())
	}
	return texts
}

// mention covers the tokens from first up to, but not including, end.
func (s *sentence) mention(first, end int64, entityType string) record.Mention {
	if first < 0 || first >= end || end > int64(len(s.offsets)) {
		s.err = fmt.Errorf("a label covers tokens %d-%d of %d", first, end, len(s.offsets))
		return record.Mention{}
	}
	offsets := record.Offsets{Start: s.offsets[first].Start, End: s.offsets[end-1].End}
	return record.Mention{Text: string(s.text[offsets.Start:offsets.End]), Type: entityType, Offsets: &offsets}
}

var tagPattern = regexp.MustCompile(`^(?:[Oo]|[BIESLUMbieslum][-_]\S+)$`)

// entities reads IOB1, IOB2, IOE, BIOES, BILOU and BMES tags alike. As in conlleval, an inside tag
// that continues nothing starts an entity.
func (s *sentence) entities(tags []string) []record.Entity {
	entities := []record.Entity{}
	start, open := 0, ""
	closeAt := func(end int) {
		if open != "" {
			entities = append(entities, record.Entity{Mention: s.mention(int64(start), int64(end), open)})
		}
		start, open = end, ""
	}
	for i, tag := range tags {
		position, entityType := strings.ToUpper(tag[:1]), tag[min(2, len(tag)):]
		if entityType != open || strings.ContainsAny(position, "BSUO") {
			closeAt(i)
		}
		open = entityType
		if strings.ContainsAny(position, "ELSU") {
			closeAt(i + 1)
		}
	}
	closeAt(len(tags))
	return entities
}

// readTokens reads the JSON of joint entity and relation models. Entities are tags, [start, end, type] or
// objects; relations are [start, end, start, end, type], or objects whose head and tail index the entities.
func readTokens(object gjson.Result) (record.Record, error) {
	s := sentenceOf(object)
	r := record.Record{ID: object.Get("id").String(), Text: string(s.text)}
	if list := object.Get("[tags,ner_tags].0"); list.Exists() {
		tags := stringsOf(list)
		for _, tag := range tags {
			if !tagPattern.MatchString(tag) {
				return r, errors.New("a tag is not O or like B-TYPE; write names in place of numbers")
			}
		}
		if len(tags) != len(s.offsets) {
			return r, fmt.Errorf("there are %d tags for %d tokens", len(tags), len(s.offsets))
		}
		r.Entities = s.entities(tags)
	} else if list := object.Get("entities"); list.Exists() {
		r.Entities = []record.Entity{}
		for _, e := range list.Array() {
			if e.IsObject() {
				e = e.Get("[start,end,type]")
			}
			r.Entities = append(r.Entities, record.Entity{Mention: s.mention(e.Get("0").Int(), e.Get("1").Int(), e.Get("2").String())})
		}
	}
	if list := object.Get("relations"); list.Exists() {
		r.Relations = s.relations(list, r.Entities)
	}
	return r, s.err
}

func (s *sentence) relations(list gjson.Result, entities []record.Entity) []record.Relation {
	types := map[record.Offsets]string{}
	for _, e := range entities {
		if e.Offsets != nil {
			types[*e.Offsets] = e.Type
		}
	}
	byRange := func(first, end gjson.Result) record.Mention {
		m := s.mention(first.Int(), end.Int(), "")
		if m.Offsets != nil {
			m.Type = types[*m.Offsets]
		}
		return m
	}
	byIndex := func(index gjson.Result) record.Mention {
		if index.Type != gjson.Number || index.Int() < 0 || index.Int() >= int64(len(entities)) {
			s.err = errors.New(`a relation's "head" or "tail" is not the index of an entity`)
			return record.Mention{}
		}
		return entities[index.Int()].Mention
	}
	relations := []record.Relation{}
	for _, r := range list.Array() {
		if r.IsObject() {
			relations = append(relations, record.Relation{Subject: byIndex(r.Get("head")), Predicate: r.Get("type").String(), Object: byIndex(r.Get("tail"))})
		} else {
			relations = append(relations, record.Relation{Subject: byRange(r.Get("0"), r.Get("1")), Predicate: r.Get("4").String(), Object: byRange(r.Get("2"), r.Get("3"))})
		}
	}
	return relations
}

// readOneIE reads a sentence of ACE05 or ERE. Its ranges count tokens.
func readOneIE(object gjson.Result) (record.Record, error) {
	s := sentenceOf(object)
	r := record.Record{
		ID: object.Get("[sent_id,wnd_id].0").String(), Text: string(s.text),
		Items: record.Items{Entities: []record.Entity{}, Relations: []record.Relation{}, Events: []record.Event{}},
	}
	span := func(o gjson.Result) record.Mention {
		return s.mention(o.Get("start").Int(), o.Get("end").Int(), o.Get("entity_type").String())
	}
	byID := map[string]record.Mention{}
	for _, e := range object.Get("entity_mentions").Array() {
		byID[e.Get("id").String()] = span(e)
		r.Entities = append(r.Entities, record.Entity{Mention: span(e)})
	}
	entity := func(argument gjson.Result) record.Mention {
		m, found := byID[argument.Get("entity_id").String()]
		if !found {
			s.err = errors.New(`an argument's "entity_id" is not among the "entity_mentions"`)
		}
		return m
	}
	for _, relation := range object.Get("relation_mentions").Array() {
		r.Relations = append(r.Relations, record.Relation{
			Subject:   entity(relation.Get(`arguments.#(role=="Arg-1")`)),
			Predicate: relation.Get("relation_type").String(),
			Object:    entity(relation.Get(`arguments.#(role=="Arg-2")`)),
		})
	}
	for _, e := range object.Get("event_mentions").Array() {
		event := newEvent(e.Get("event_type"), span(e.Get("trigger")))
		for _, a := range e.Get("arguments").Array() {
			event.Arguments = append(event.Arguments, record.Argument{Role: a.Get("role").String(), Mention: entity(a)})
		}
		r.Events = append(r.Events, event)
	}
	return r, s.err
}
