package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"chatie-local/record"
)

// Builder takes records one at a time. It holds each document's items until Graph, since a later record may add to them.
type Builder struct {
	aliases   Aliases
	graph     Graph
	documents map[string]*Document
	pending   map[*Document]*record.Record
	nodes     map[string]*Node
	edges     map[string]*Edge
}

// NewBuilder starts an empty graph. The aliases may be nil.
func NewBuilder(aliases Aliases) *Builder {
	return &Builder{
		aliases:   aliases,
		graph:     Graph{Documents: []*Document{}, Nodes: []*Node{}, Edges: []*Edge{}},
		documents: map[string]*Document{},
		pending:   map[*Document]*record.Record{},
		nodes:     map[string]*Node{},
		edges:     map[string]*Edge{},
	}
}

// Add takes a record's items for the graph. Candidates stay out.
func (b *Builder) Add(r *record.Record) *Document {
	document := b.document(r)
	if b.pending[document] == nil {
		b.pending[document] = &record.Record{Text: r.Text}
	}
	b.pending[document].Append(r.Items)
	return document
}

// merge puts the items of all of a document's records into the graph.
func (b *Builder) merge(document *Document, r *record.Record) {
	entities := IndexEntities(r)
	a := addition{Builder: b, document: document, entities: entities, names: resolveNames(r, entities, b.aliases)}
	a.nodeOf = make(map[*record.Entity]string, len(r.Entities))
	for i, entity := range r.Entities {
		a.nodeOf[&r.Entities[i]] = a.entity(entity)
	}
	for _, relation := range r.Relations {
		a.relation(relation)
	}
	for _, event := range r.Events {
		a.event(event)
	}
}

// Graph returns what has been added.
func (b *Builder) Graph() *Graph {
	for _, document := range b.graph.Documents {
		if r := b.pending[document]; r != nil {
			delete(b.pending, document)
			b.merge(document, r)
		}
	}
	for _, node := range b.graph.Nodes {
		node.settle()
		slices.Sort(node.Aliases)
		node.Aliases = slices.Compact(node.Aliases)
	}
	for _, edge := range b.graph.Edges {
		edge.settle()
	}
	return &b.graph
}

func (b *Builder) document(r *record.Record) *Document {
	id := contentID("d", r.ID, r.Text)
	document := b.documents[id]
	if document == nil {
		document = &Document{ID: id, Name: r.ID, order: len(b.documents)}
		b.documents[id] = document
		b.graph.Documents = append(b.graph.Documents, document)
	}
	if document.Status == "" || document.Status == record.OK {
		document.Status = cmp.Or(r.Status, document.Status)
	}
	document.Problems = append(document.Problems, r.Problems...)
	return document
}

func (b *Builder) addNode(node Node, evidence Evidence) *Node {
	known := b.nodes[node.ID]
	if known == nil {
		known = new(node)
		b.nodes[node.ID] = known
		b.graph.Nodes = append(b.graph.Nodes, known)
	}
	known.Evidence = append(known.Evidence, evidence)
	return known
}

func (b *Builder) addEdge(edge Edge, evidence Evidence) {
	parts := []string{edge.Source, edge.Predicate, edge.Target, edge.Assertion}
	for _, slot := range slices.Sorted(maps.Keys(edge.Qualifiers)) {
		parts = append(parts, slot, spellingKey(edge.Qualifiers[slot]))
	}
	edge.ID = contentID("e", parts...)
	known := b.edges[edge.ID]
	if known == nil {
		known = new(edge)
		b.edges[edge.ID] = known
		b.graph.Edges = append(b.graph.Edges, known)
	}
	known.Evidence = append(known.Evidence, evidence)
}

// addition is one document on its way into the graph.
type addition struct {
	*Builder
	document *Document
	entities Entities
	names    *names
	nodeOf   map[*record.Entity]string
}

func (a addition) evidence(page int, offsets *record.Offsets, confidence float64, attributes record.Attributes) Evidence {
	return Evidence{a.document, a.document.Name, page, offsets, confidence, attributes}
}

func (a addition) entity(entity record.Entity) string {
	found := a.names.of(entity.Mention).root()
	display, key, scope := found.spelling, found.key, ""
	if found.preferred != "" {
		display, key = found.preferred, spellingKey(found.preferred)
	} else if found.local {
		scope = a.document.ID
	}
	assertion := Assertion(entity.Attributes)
	if entity.Attributes.Assertion() == "" { // Another run may have asked about the same words.
		assertion = a.entities.Assertion(nil, entity.Mention)
	}
	node := a.addNode(Node{
		ID:   contentID("n", scope, found.class.key, key, assertion),
		Kind: Entity, Name: display, Type: found.class.name, Support: Support{Assertion: assertion},
	}, a.evidence(entity.Page, entity.Offsets, entity.Confidence, entity.Attributes))
	if entity.Value() != node.Name {
		node.Aliases = append(node.Aliases, entity.Value())
	}
	return node.ID
}

// end returns the node at one end of a link. A mention that is no entity takes the link's confidence.
func (a addition) end(m record.Mention, confidence float64) string {
	if entity := a.entities.At(m); entity != nil {
		return a.nodeOf[entity]
	}
	return a.entity(record.Entity{Mention: m, Confidence: confidence})
}

func (a addition) relation(r record.Relation) {
	edge := Edge{Source: a.end(r.Subject, r.Confidence), Predicate: r.Predicate, Target: a.end(r.Object, r.Confidence)}
	edge.Assertion = a.entities.Assertion(r.Attributes, r.Subject, r.Object)
	mentions := []record.Mention{r.Subject, r.Object}
	if len(r.Qualifiers) > 0 {
		edge.Qualifiers = map[string]string{}
	}
	for slot, value := range r.Qualifiers {
		edge.Qualifiers[slot] = value.Value()
		mentions = append(mentions, value)
	}
	a.addEdge(edge, a.evidence(cmp.Or(r.Page, r.Subject.Page), Cover(mentions...), r.Confidence, r.Attributes))
}

// event never merges two documents' events: equal roles do not show that it was the same occasion.
func (a addition) event(e record.Event) {
	mentions := EventMentions(e)
	assertion := Assertion(e.Attributes)
	parts := []string{a.document.ID, e.Type, assertion}
	page := e.Page
	for _, m := range mentions {
		parts = append(parts, m.Text, fmt.Sprint(m.Offsets))
		page = cmp.Or(page, m.Page)
	}
	for _, argument := range e.Arguments {
		parts = append(parts, argument.Role)
	}
	node := Node{ID: contentID("n", parts...), Kind: Event, Name: e.Type, Type: e.Type, Support: Support{Assertion: assertion}}
	if e.Trigger != nil {
		node.Name = cmp.Or(e.Trigger.Value(), e.Type)
	}
	a.addNode(node, a.evidence(page, Cover(mentions...), e.Confidence, e.Attributes))
	for _, argument := range e.Arguments {
		confidence := cmp.Or(argument.Confidence, e.Confidence)
		edge := Edge{Source: node.ID, Predicate: argument.Role, Target: a.end(argument.Mention, confidence)}
		edge.Assertion = a.entities.Assertion(e.Attributes, argument.Mention)
		a.addEdge(edge, a.evidence(cmp.Or(argument.Page, page), argument.Offsets, confidence, nil))
	}
}
