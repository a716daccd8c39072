// What the page holds, and what of it is in view.

const docs = JSON.parse(byId("documents-data").textContent).map((data, index) => new Doc(data, index));
const work = new Work(docs, byId("documents-data").dataset.digest);

const view = {
  mode: "documents",
  doc: docs[0],
  sentence: 0,
  item: undefined,
  spotlight: [], // Spans to point out in place of an item: a search hit.
  centre: undefined, // The id of the node whose neighbours the graph shows.
  scope: "all",
  pattern: null,
  threshold: 0,
  showHeld: true,
  onlyTroubled: false,
  hiddenTypes: new Set(),
};

// Both are rebuilt when items are added or change type.
let ranked = []; // Every item, least confident first.
let typeCounts = new Map(); // Kind, then type, to the number of items.

function indexItems() {
  ranked = docs.flatMap((doc) => doc.items).filter((item) => item.exists);
  ranked.sort((a, b) => (a.confidence ?? 2) - (b.confidence ?? 2));
  for (const doc of docs) {
    doc.qualifiedEntities = doc.items.filter((item) => item.kind === "entities" && item.exists && qualification(item.assertion));
  }
  typeCounts = new Map(Object.keys(KINDS).map((kind) => [kind, new Map()]));
  for (const { kind, type } of ranked) {
    const counts = typeCounts.get(kind);
    counts.set(type, (counts.get(type) ?? 0) + 1);
  }
  for (const [type] of [...typeCounts.get("entities")].sort((a, b) => b[1] - a[1])) hueOf(type);
}

const typesOf = (kind) => [...typeCounts.get(kind).keys()].sort();
const typeKey = (kind, type) => `${kind} ${type}`;

function passesFilters(item) {
  return (
    item.exists &&
    (item.decision === "accepted" || ((item.confidence ?? 1) >= view.threshold && (view.showHeld || !item.held))) &&
    !(view.hiddenTypes.size && view.hiddenTypes.has(typeKey(item.kind, item.type)))
  );
}

function itemMatches(item) {
  const strings = [item.doc.record.id, item.type, ...item.mentions.map(valueOf)];
  return strings.some((string) => matches(string, view.pattern));
}

// Both are rebuilt when a filter changes.
let listedDocs = [];
let queue = [];

function listDocs() {
  const found = (doc) => matches(doc.text.string, view.pattern) || matches(doc.record.id, view.pattern);
  listedDocs = docs.filter((doc) => (!view.onlyTroubled || doc.trouble) && (!view.pattern || found(doc)));
}

function listQueue() {
  const inScope = (doc) => (view.scope === "all" ? !view.onlyTroubled || doc.trouble : doc === view.doc);
  queue = ranked.filter((item) => inScope(item.doc) && passesFilters(item) && (!view.pattern || itemMatches(item)));
}

// Eight hues that are easy to tell apart, then the gaps between them. The commonest types choose first.
const HUES = [255, 155, 70, 330, 200, 25, 115, 295];
const hues = new Map();

function hueOf(type) {
  if (!hues.has(type)) hues.set(type, HUES[hues.size % HUES.length] + 17 * Math.floor(hues.size / HUES.length));
  return hues.get(type);
}

function tinted(node, type) {
  node.style.setProperty("--hue", hueOf(type));
  return node;
}
