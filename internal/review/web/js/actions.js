// What a reviewer does: moving about, deciding, and marking text as reviewed.

const here = () => ({ doc: view.doc, sentence: view.sentence, item: view.item });

function goTo({ doc, sentence = 0, item, spotlight = [] }) {
  const moved = doc !== view.doc;
  Object.assign(view, { mode: "documents", doc, sentence, item: item && passesFilters(item) ? item : undefined, spotlight });
  if (moved) listQueue();
  draw();
  if (moved) byId("reader").scrollTop = 0;
  revealPlace();
}

function goToItem(item) {
  goTo({ doc: item.doc, sentence: item.sentences.at(-1), item });
}

function goToSpans(doc, spans) {
  goTo({ doc, sentence: spans.length ? doc.text.sentenceAt(spans.at(-1).start) : 0, spotlight: spans });
}

function goToDocument(doc) {
  goToSpans(doc, view.pattern ? doc.text.find(view.pattern).slice(0, 1) : []);
}

function stepDocument(step) {
  const doc = listedDocs[listedDocs.indexOf(view.doc) + step];
  if (doc) goToDocument(doc);
}

function stepSentence(step) {
  const sentence = view.sentence + step;
  if (sentence >= 0 && sentence < view.doc.text.sentenceCount) goTo({ doc: view.doc, sentence });
}

function stepItem(step) {
  const item = queue.includes(view.item) ? queue[queue.indexOf(view.item) + step] : (queue.find((item) => item.isOpen) ?? queue[0]);
  if (item) goToItem(item);
}

function nextHit() {
  if (!view.pattern || !listedDocs.length) return;
  const hit = view.doc.text.find(view.pattern).find(({ start }) => start > (view.spotlight[0]?.start ?? -1));
  if (hit) goToSpans(view.doc, [hit]);
  else goToDocument(listedDocs[(listedDocs.indexOf(view.doc) + 1) % listedDocs.length]);
}

// onItem makes a command of something to do with the selected item.
const onItem = (act) => () => (view.item ? act(view.item) : notify("Choose a finding first: click one, or press J."));

function decide(item, decision) {
  work.change(item.doc, here(), () => item.set({ decision, edit: item.edit }));
  const position = queue.indexOf(item);
  const next = queue.find((other, i) => i > position && other.isOpen) ?? queue.find((other) => other.isOpen);
  if (!next) notify("Every finding in the queue is decided. Mark sentences (S) or documents (D) as reviewed to make them labels.");
  listQueue();
  goToItem(next ?? item);
}

// saveEdit accepts the reviewer's version of an item. Without an item it adds one.
function saveEdit(item, kind, edit) {
  const { doc } = view;
  work.change(doc, here(), () => {
    item ??= doc.addItem(kind);
    if (item.exists && kind === "entities") retypeInRelations(item.data, edit.type);
    item.set({ decision: "accepted", edit });
  });
  view.hiddenTypes.delete(typeKey(kind, edit.type));
  itemsChanged();
  goToItem(item);
}

// Relations repeat the types of their entities, and must not contradict a corrected one.
function retypeInRelations(entity, newType) {
  const repeats = (mention) => sameSpan(mention, entity) && mention.type === entity.type;
  for (const item of view.doc.items) {
    if (item.kind !== "relations" || !item.exists || !item.mentions.every(isPlaced) || !item.mentions.some(repeats)) continue;
    const parts = item.parts.map(({ role, mention }) => ({
      role,
      span: { start: mention.start, end: mention.end, type: repeats(mention) ? newType : mention.type },
    }));
    item.set({ decision: item.decision, edit: { type: item.type, assertion: item.assertion, parts } });
  }
}

// mark turns the sentences' marks on, or off if all are on. It asks before it makes labels of unseen findings.
function mark(sentences) {
  const { doc } = view;
  const on = !sentences.every((index) => doc.reviewed.has(index));
  const apply = () => {
    work.change(doc, here(), () => sentences.forEach((index) => (on ? doc.reviewed.add(index) : doc.reviewed.delete(index))));
    draw();
  };
  const marking = new Set(sentences);
  const affected = (item) => !item.extent || item.sentences.some((index) => marking.has(index));
  const unseen = doc.items.filter((item) => item.stands && item.isOpen && !passesFilters(item) && affected(item));
  if (!on || !unseen.length) return apply();
  const warning = `Your filters hide ${plural(unseen.length, "finding")} here. In reviewed text, every finding counts as correct unless you reject it.`;
  ask("Some findings are hidden", [warning], "Mark anyway", apply);
}

function markSentence(index) {
  if (index !== view.sentence) goTo({ doc: view.doc, sentence: index });
  if (index < view.doc.text.sentenceCount) mark([index]);
}

function markDocument() {
  if (view.doc.text.sentenceCount) mark([...view.doc.text.sentenceStarts.keys()]);
}

function undo() {
  if (!work.canUndo) return;
  const place = work.undo();
  itemsChanged();
  goTo(place);
}

function discardWork() {
  byId("help").close();
  ask("Discard all your work?", ["Every decision and mark on these results is removed from this browser. This cannot be undone."], "Discard", () => {
    work.discard();
    itemsChanged();
  });
}
