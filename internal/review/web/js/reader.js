// The document: a sentence a row, with its highlights, and its relations and events beside it.

const SENTENCES_A_PAGE = 150;

// layOut sorts what is to be drawn by sentence. Items without offsets have no place, and are listed apart.
function layOut(doc, first, last) {
  const rows = Array.from({ length: last - first }, () => ({ spans: [], cards: [] }));
  const place = ({ start, end }, look) => {
    for (const index of doc.text.sentencesOf({ start, end })) rows[index - first]?.spans.push({ start, end, ...look });
  };
  const unplaced = [];
  for (const item of doc.items.filter(passesFilters)) {
    const isEntity = item.kind === "entities";
    if (!item.extent) unplaced.push(item);
    else if (!isEntity) rows[item.sentences.at(-1) - first]?.cards.push(item);
    for (const mention of item.mentions.filter(isPlaced)) place(mention, { item, isEntity, selected: item === view.item });
  }
  for (const span of view.spotlight) place(span, { selected: true });
  for (const span of view.pattern ? doc.text.find(view.pattern) : []) place(span, { hit: true });
  return { rows, unplaced };
}

// Each entity over a piece of text adds a line beneath it, so that overlaps stay visible.
function underline(node, entities) {
  const lines = entities.map(({ item }, depth) => {
    const colour = item.decision === "rejected" ? "var(--faint)" : `oklch(var(--stroke) ${hueOf(item.type)})`;
    const dash = stateClasses(item).held ? 3 : 6;
    return `repeating-linear-gradient(90deg, ${colour} 0 ${dash}px, transparent ${dash}px 6px) 0 calc(100% - ${depth * 3}px) / 100% 2px no-repeat`;
  });
  node.style.setProperty("--lines", lines.join(", "));
}

function highlight(string, spans) {
  const entities = spans.filter((span) => span.isEntity);
  const items = (entities.length ? entities : spans).map((span) => span.item).filter(Boolean).reverse();
  const shown = items.find((item) => item === view.item) ?? items.find((item) => item.stands) ?? items[0];
  const [selected, hit] = [spans.some((span) => span.selected), spans.some((span) => span.hit)];
  const node = el("mark", { ...(shown && stateClasses(shown)), entity: entities.length, part: shown && !entities.length, selected, hit }, string);
  if (entities.length) underline(tinted(node, shown.type), entities);
  node.title = items.map(describe).join("\n");
  // Further clicks go through the items that overlap here.
  if (shown) node.onclick = () => getSelection().isCollapsed && goToItem(items[(items.indexOf(view.item) + 1) % items.length]);
  return node;
}

function describe(item) {
  const attributes = Object.entries(item.data.attributes ?? {}).filter(([, option]) => option);
  const facts = [item.type, percent(item.confidence), item.data.page && `page ${item.data.page}`];
  return [...facts, ...attributes.map((pair) => pair.join(": "))].filter(Boolean).join(" · ");
}

// A tag's words are drawn by the style sheet, so they are never part of a selection or a copy.
function typeTag(item) {
  const node = tinted(el("span", { tag: true, ...stateClasses(item) }), item.type);
  Object.assign(node.dataset, { type: item.type, assertion: item.caveat });
  node.onclick = () => goToItem(item);
  return node;
}

function markedUp(text, sentence, spans) {
  const inside = spans.flatMap((span) => [span.start, span.end]).filter((cut) => cut > sentence.start && cut < sentence.end);
  const cuts = [...new Set([sentence.start, sentence.end, ...inside])].sort((a, b) => a - b);
  const starting = Map.groupBy(spans, (span) => Math.max(span.start, sentence.start));
  const nodes = [];
  let open = [];
  for (const [i, end] of cuts.slice(1).entries()) {
    open.push(...(starting.get(cuts[i]) ?? []).sort((a, b) => b.end - a.end));
    const string = text.slice(cuts[i], end);
    nodes.push(open.length ? highlight(string, open) : string);
    for (const span of open.toReversed()) if (span.isEntity && span.end === end) nodes.push(typeTag(span.item));
    open = open.filter((span) => span.end > end);
  }
  return nodes;
}

function sentenceRow(doc, index, { spans, cards }) {
  const sentence = doc.text.sentence(index);
  const reviewed = doc.reviewed.has(index);
  const tick = button("tick", () => markSentence(index), el("span", "", String(index + 1)));
  Object.assign(tick, { title: "Mark this sentence as reviewed (S)", ariaPressed: reviewed, tabIndex: -1 });
  const text = fill(el("p", "text"), markedUp(doc.text, sentence, spans));
  text.dir = "auto";
  text.dataset.start = sentence.start;
  text.onclick = (event) => event.target === text && getSelection().isCollapsed && goTo({ doc, sentence: index });
  const endsParagraph = /\n\s*\n\s*$/.test(text.textContent);
  const classes = { sentence: true, reviewed, current: index === view.sentence, "ends-paragraph": endsParagraph };
  return el("div", classes, tick, text, cards.length && fill(el("div", "cards"), cards.map(card)));
}

function problemsBanner({ trouble, record }) {
  const title = trouble === "failed" ? "This document failed: it was not analysed" : "This document is incomplete: findings may be missing";
  return trouble && fill(el("div", "problems"), [el("b", "", title), ...(record.problems ?? []).map((problem) => el("p", "", problem))]);
}

function drawHeading(doc) {
  const { id, model, settings } = doc.record;
  const findings = plural(doc.items.filter((item) => item.stands).length, "finding");
  const progress = `${numbers.format(doc.reviewed.size)} of ${plural(doc.text.sentenceCount, "sentence")} reviewed`;
  Object.assign(byId("document-name"), { textContent: id, title: id });
  byId("document-facts").textContent = [findings, progress, settings?.schema, model].filter(Boolean).join("  ·  ");
  const mark = fill(byId("mark-document"), [doc.isReviewed ? "✓ Reviewed" : "Mark as reviewed", el("kbd", "", "D")]);
  Object.assign(mark, { ariaPressed: doc.isReviewed, disabled: !doc.text.sentenceCount });
}

function drawReader() {
  const { doc } = view;
  const first = view.sentence - (view.sentence % SENTENCES_A_PAGE);
  const last = Math.min(first + SENTENCES_A_PAGE, doc.text.sentenceCount);
  const { rows, unplaced } = layOut(doc, first, last);
  const turn = (sentence, label) => button("turn", () => goTo({ doc, sentence }), label);
  const sheet = fill(el("article", { sheet: true, "with-cards": doc.kinds.some((kind) => kind !== "entities") }), [
    first > 0 && turn(first - 1, `↑ ${plural(first, "earlier sentence")}`),
    ...rows.map((row, i) => sentenceRow(doc, first + i, row)),
    !rows.length && el("p", "empty", "This document has no text."),
    last < doc.text.sentenceCount && turn(last, `↓ ${plural(doc.text.sentenceCount - last, "more sentence")}`),
    unplaced.length && fill(el("div", "cards unplaced"), [el("h2", "", "Labels without offsets"), ...unplaced.map(card)]),
  ]);
  drawHeading(doc);
  fill(byId("reader"), [problemsBanner(doc), sheet]);
}

function revealPlace() {
  const reader = byId("reader");
  const target = reader.querySelector(".card.selected") ?? reader.querySelector("mark.selected") ?? reader.querySelector(".current");
  if (!target) return;
  const [inner, outer] = [target.getBoundingClientRect(), reader.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) target.scrollIntoView({ block: "center" });
}

// selectedSpan is the document text that the reviewer has selected, less the space around it.
function selectedSpan() {
  const selection = getSelection();
  if (selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  const row = [...byId("reader").querySelectorAll(".text")].filter((text) => range.intersectsNode(text));
  if (!row.length) return undefined;
  const offsetIn = (text, node, offset) => {
    const before = new Range();
    before.selectNodeContents(text);
    const side = before.comparePoint(node, offset);
    if (side === 0) before.setEnd(node, offset);
    return view.doc.text.advance(Number(text.dataset.start), side < 0 ? "" : before.toString());
  };
  const [start, end] = [offsetIn(row[0], range.startContainer, range.startOffset), offsetIn(row.at(-1), range.endContainer, range.endOffset)];
  const string = view.doc.text.slice(start, end);
  if (!string.trim()) return undefined;
  return { start: start + string.length - string.trimStart().length, end: end - string.length + string.trimEnd().length };
}
