// The merged graph, tied back to the items that are its evidence.

const QUOTE_CONTEXT = 48;

const placeKey = (what, span) => `${what} ${span?.start} ${span?.end}`;

// originsOf indexes a document's findings by what they gave to the graph, and where.
function originsOf(doc) {
  const entries = doc.items.filter((item) => item.found && !item.held).flatMap((item) => {
    const { kind, found } = item;
    if (kind === "entities") return [[placeKey("entity", found), item]];
    const parts = KINDS[kind].parts(found).filter((part) => part.mention);
    const whole = placeKey(typeKey(kind, found[KINDS[kind].typeKey]), cover(parts.map((part) => part.mention)));
    const keys = parts.flatMap(({ role, mention }) => [placeKey("part", mention), placeKey(`role ${role}`, mention)]);
    return [whole, ...keys].map((key) => [key, item]);
  });
  return Map.groupBy(entries, ([key]) => key);
}

// loadGraph gives each piece of evidence its document and items. It waits until the graph is first shown.
function loadGraph() {
  const { nodes, edges } = JSON.parse(byId("graph-data").textContent);
  const sources = new Map(docs.map((doc) => [doc.record.id, { doc, origins: originsOf(doc) }]));
  const events = new Set(nodes.filter((node) => node.kind === "event").map((node) => node.id));
  const tie = (element, ...whats) => {
    for (const evidence of element.evidence) {
      const { doc, origins } = sources.get(evidence.document);
      const entries = whats.map((what) => origins.get(placeKey(what, evidence))).find(Boolean) ?? [];
      Object.assign(evidence, { doc, items: entries.map(([, item]) => item) });
    }
  };
  for (const node of nodes) tie(node, ...(events.has(node.id) ? [typeKey("events", node.type)] : ["entity", "part"]));
  for (const edge of edges) tie(edge, events.has(edge.source) ? `role ${edge.predicate}` : typeKey("relations", edge.predicate));
  return { nodes, edges };
}

// The graph was merged before the review, so it cannot speak for an item that has since been edited.
const vouches = (item) => item.stands && !item.edit && passesFilters(item);

const evidenceOf = (element) => element.evidence.filter((evidence) => evidence.items.some(vouches));

function evidenceRow(evidence) {
  const { doc, items, page, confidence } = evidence;
  const item = items.find(vouches);
  const open = () => goTo({ doc, item, sentence: isPlaced(evidence) ? doc.text.sentenceAt(evidence.start) : 0 });
  const place = el("bdi", "where", page ? `${doc.record.id}, p. ${page}` : doc.record.id);
  return button("row", open, el("span", "line", place, confidenceMeter(confidence)), quote(evidence));
}

function quote({ doc: { text }, start, end }) {
  if (start === undefined) return el("span", "note", "This label has no offsets.");
  const sentence = text.sentence(text.sentenceAt(start));
  const from = Math.max(sentence.start, start - QUOTE_CONTEXT);
  const lead = from > sentence.start ? text.slice(from, start).replace(/^\S*\s/, "…") : text.slice(from, start);
  return el("span", "quote", lead, el("mark", "hit", text.slice(start, end)), text.slice(end, text.sentence(text.sentenceAt(end - 1)).end));
}

const evidenceList = new LongList(byId("evidence"), 104, evidenceRow, "Click a node or a link to see the sentences behind it.");

// drawEvidence describes a node or an edge, or nothing.
function drawEvidence(element, title) {
  const evidence = element ? evidenceOf(element) : [];
  const qualifiers = Object.entries(element?.qualifiers ?? {}).map((pair) => el("p", "note", pair.join(": ")));
  const type = element?.predicate ?? element?.type;
  byId("evidence-count").textContent = element ? plural(evidence.length, "place") : "";
  fill(byId("evidence-subject"), !element ? [] : [
    el("h1", "", title),
    el("span", "line", type && typePill({ kind: element.kind === "entity" ? "entities" : "", type }), assertionBadge(element.assertion)),
    element.aliases && el("p", "note", `Also written ${element.aliases.join("; ")}`),
    ...qualifiers,
    element.kind && el("p", "", button("link", () => centreGraph(element.id), "Show only its neighbours")),
  ]);
  evidenceList.show(evidence);
}
