// The reviewer's work: every change, its undoing, and the copy that outlasts the tab.

class Work {
  undownloaded = false;
  #history = [];

  // digest names these results, so that work on others is never applied to them.
  constructor(docs, digest) {
    this.docs = docs;
    this.prefix = `chatie-local review ${digest} `;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  // change runs apply, which may alter one document's marks and items, as one step to undo.
  change(doc, place, apply) {
    this.#history.push({ doc, place, before: snapshot(doc) });
    apply();
    this.#keep(doc);
  }

  // undo returns the place that was given with the change.
  undo() {
    const { doc, place, before } = this.#history.pop();
    restore(doc, before);
    this.#keep(doc);
    return place;
  }

  // resume applies the work kept in this browser, and counts the documents that have some.
  resume() {
    let resumed = 0;
    withStorage((storage) => {
      for (const key of this.#keys(storage)) {
        restore(this.docs[key.slice(this.prefix.length)], JSON.parse(storage.getItem(key)));
        resumed++;
      }
    });
    this.undownloaded = resumed > 0;
    return resumed;
  }

  discard() {
    for (const doc of this.docs) restore(doc, { reviewed: [], items: [] });
    withStorage((storage) => this.#keys(storage).forEach((key) => storage.removeItem(key)));
    this.#history = [];
    this.undownloaded = false;
  }

  #keys(storage) {
    return Object.keys(storage).filter((key) => key.startsWith(this.prefix));
  }

  #keep(doc) {
    this.undownloaded = true;
    const [key, saved] = [this.prefix + doc.index, snapshot(doc)];
    withStorage((storage) =>
      saved.reviewed.length + saved.items.length ? storage.setItem(key, JSON.stringify(saved)) : storage.removeItem(key),
    );
  }
}

// snapshot holds positions and type names, never the document's text.
function snapshot(doc) {
  const items = doc.items.flatMap(({ kind, decision, edit }, index) => (decision || edit ? [{ index, kind, decision, edit }] : []));
  return { reviewed: [...doc.reviewed], items };
}

function restore(doc, { reviewed, items }) {
  doc.reviewed = new Set(reviewed);
  for (const item of doc.items) item.set({});
  for (const saved of items) {
    while (doc.items.length <= saved.index) doc.addItem(saved.kind);
    doc.items[saved.index].set(saved);
  }
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    notify("This browser's storage is full or turned off. Download your corrections before you close the tab.");
  }
}
