// Everything around the document: the filters, the list of documents, the queue and the progress.

function documentRow(doc) {
  const open = doc.items.filter((item) => item.exists && item.isOpen).length;
  const marked = doc.isReviewed ? "Reviewed" : doc.reviewed.size > 0 && "Partly reviewed";
  const row = button(
    { row: true, selected: doc === view.doc, troubled: doc.trouble },
    () => goToDocument(doc),
    el("span", "line", el("bdi", "value", doc.record.id.split("/").at(-1))),
    el(
      "span",
      "line",
      doc.trouble && el("span", "badge trouble", doc.trouble),
      marked && el("span", "badge accepted", marked),
      !doc.isReviewed && el("span", "note", `${numbers.format(open)} open`),
    ),
  );
  row.title = doc.record.id;
  return row;
}

const documentList = new LongList(byId("documents"), 54, documentRow, "No document matches.");
const queueList = new LongList(byId("queue"), 62, queueRow, "No finding to show.");

function typeChip(kind, type) {
  const key = typeKey(kind, type);
  const toggle = () => {
    if (!view.hiddenTypes.delete(key)) view.hiddenTypes.add(key);
    chip.ariaPressed = !view.hiddenTypes.has(key);
    applyFilters();
  };
  const chip = button(`chip ${kind}`, toggle, el("bdi", "", type), el("span", "count", numbers.format(typeCounts.get(kind).get(type))));
  chip.ariaPressed = !view.hiddenTypes.has(key);
  return tinted(chip, type);
}

function drawTypes() {
  fill(byId("types"), Object.keys(KINDS).flatMap((kind) => typesOf(kind).map((type) => typeChip(kind, type))));
}

function drawTotals() {
  const troubled = docs.filter((doc) => doc.trouble).length;
  byId("troubled-filter").hidden = troubled === 0;
  byId("troubled-count").textContent = numbers.format(troubled);
  byId("held-count").textContent = numbers.format(ranked.filter((item) => item.held).length);
}

function drawPanels() {
  const reviewed = docs.filter((doc) => doc.isReviewed).length;
  byId("progress-text").textContent = `${numbers.format(reviewed)} of ${plural(docs.length, "document")} reviewed`;
  Object.assign(byId("progress"), { max: docs.length, value: reviewed });
  byId("threshold-text").textContent = view.threshold ? `${percent(view.threshold)} and above` : "Any";
  byId("document-count").textContent = numbers.format(listedDocs.length);
  byId("queue-count").textContent = `${numbers.format(queue.filter((item) => item.isOpen).length)} open`;
  byId("scope-all").ariaPressed = view.scope === "all";
  byId("scope-document").ariaPressed = view.scope === "document";
  byId("undo").disabled = !work.canUndo;
  documentList.show(listedDocs, view.doc);
  queueList.show(queue, view.item);
}

function draw() {
  const inGraph = view.mode === "graph";
  byId("document-view").hidden = byId("queue-view").hidden = byId("show-graph").ariaPressed = inGraph;
  byId("graph-view").hidden = byId("evidence-view").hidden = byId("show-documents").ariaPressed = !inGraph;
  drawPanels();
  if (inGraph) drawGraph();
  else drawReader();
}

function applyFilters() {
  listDocs();
  listQueue();
  // A key must never act on an item that is out of sight.
  if (view.item && !passesFilters(view.item)) view.item = undefined;
  draw();
}

function itemsChanged() {
  indexItems();
  drawTypes();
  applyFilters();
}
