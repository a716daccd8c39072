// Entities, relations and events, all seen as a type and a list of parts: mentions with a role.

const KINDS = {
  entities: {
    name: "Entity",
    fixedRoles: ["Text"],
    typeKey: "type",
    parts: (entity) => [{ mention: entity }],
    build: (type, [{ mention }]) => ({ ...mention, type }),
  },
  relations: {
    name: "Relation",
    fixedRoles: ["Subject", "Object"],
    extraPart: "qualifier",
    typeKey: "predicate",
    parts: ({ subject, object, qualifiers = {} }) => [
      { mention: subject },
      { mention: object },
      ...Object.entries(qualifiers).map(([role, mention]) => ({ role, mention })),
    ],
    build: (predicate, [subject, object, ...rest]) => ({
      subject: subject.mention,
      predicate,
      object: object.mention,
      qualifiers: rest.length ? Object.fromEntries(rest.map((part) => [part.role, part.mention])) : undefined,
    }),
  },
  events: {
    name: "Event",
    fixedRoles: ["Trigger"],
    extraPart: "argument",
    typeKey: "type",
    parts: (event) => [{ mention: event.trigger }, ...(event.arguments ?? []).map((mention) => ({ role: mention.role, mention }))],
    build: (type, [trigger, ...rest]) => ({
      type,
      trigger: trigger.mention,
      arguments: rest.map((part) => ({ ...part.mention, role: part.role })),
    }),
  },
};

const isPlaced = (mention) => mention?.start !== undefined;
const sameSpan = (a, b) => a?.start === b?.start && a?.end === b?.end;
const valueOf = (mention) => mention.normalized ?? mention.text;

function cover(mentions) {
  const placed = mentions.filter(isPlaced);
  if (!placed.length) return undefined;
  return { start: Math.min(...placed.map((m) => m.start)), end: Math.max(...placed.map((m) => m.end)) };
}

// qualification is the assertion of what is not a plain fact, as in record.Attributes.PlainFact.
const qualification = (assertion) => (assertion && assertion !== "present" ? assertion : "");

class Item {
  decision; // "accepted", "rejected" or undefined.
  edit; // The reviewer's version: {type, assertion, parts: [{role, span: {start, end, type}}]}. It holds no text.

  // found is the item as the record has it; an item that the reviewer adds has none.
  constructor(doc, kind, found, held) {
    Object.assign(this, { doc, kind, found, held, data: found, confidence: found?.confidence ?? (held ? 0 : undefined) });
  }

  set({ decision, edit }) {
    Object.assign(this, { decision, edit, data: edit ? this.#edited(edit) : this.found });
  }

  #edited({ type, assertion, parts }) {
    const before = this.found ? KINDS[this.kind].parts(this.found) : [];
    const mention = (span) => {
      const kept = before.find((part) => sameSpan(part.mention, span))?.mention;
      return { ...this.doc.text.mention(span), ...(kept && { page: kept.page, normalized: kept.normalized }) };
    };
    const attributes = { ...this.found?.attributes, assertion };
    return {
      ...KINDS[this.kind].build(type, parts.map(({ role, span }) => ({ role, mention: span && mention(span) }))),
      attributes: Object.values(attributes).some(Boolean) ? attributes : undefined,
    };
  }

  // exists is false for an added item whose adding was undone.
  get exists() {
    return this.data !== undefined;
  }

  get type() {
    return this.data[KINDS[this.kind].typeKey] ?? "";
  }

  get parts() {
    return KINDS[this.kind].parts(this.data);
  }

  get mentions() {
    return this.parts.map((part) => part.mention).filter(Boolean);
  }

  get assertion() {
    return this.data.attributes?.assertion;
  }

  // caveat is "" for a plain fact. As in the graph, a relation to what is not a plain fact is not one either.
  get caveat() {
    const own = qualification(this.assertion);
    if (own || this.kind !== "relations") return own;
    const isEnd = (entity) => entity.extent && [this.data.subject, this.data.object].some((end) => sameSpan(end, entity.data));
    return this.doc.qualifiedEntities.find(isEnd)?.assertion ?? "";
  }

  // extent covers all mentions. It is undefined where a label gives no offsets.
  get extent() {
    return cover(this.mentions);
  }

  get sentences() {
    return this.extent ? this.doc.text.sentencesOf(this.extent) : [];
  }

  // stands says whether the item is a label once its text is marked as reviewed.
  get stands() {
    return this.exists && (this.decision ? this.decision === "accepted" : !this.held);
  }

  get isReviewed() {
    return this.doc.isReviewed || (this.extent !== undefined && this.sentences.every((index) => this.doc.reviewed.has(index)));
  }

  get isOpen() {
    return !this.decision && !(this.doc.reviewed.size && this.isReviewed);
  }
}

class Doc {
  reviewed = new Set(); // Indexes of sentences.
  items = [];
  qualifiedEntities = []; // Those that are not plain facts; see indexItems.

  constructor({ record, sentences }, index) {
    Object.assign(this, { record, index, text: new SourceText(record.text, sentences) });
    this.kinds = Object.keys(KINDS).filter((kind) => record[kind] || record.candidates?.[kind]);
    for (const kind of this.kinds) {
      for (const found of record[kind] ?? []) this.items.push(new Item(this, kind, found, false));
      for (const found of record.candidates?.[kind] ?? []) this.items.push(new Item(this, kind, found, true));
    }
  }

  get isReviewed() {
    return this.reviewed.size > 0 && this.reviewed.size === this.text.sentenceCount;
  }

  // trouble is "incomplete", "failed" or "".
  get trouble() {
    return this.record.status && this.record.status !== "ok" ? this.record.status : "";
  }

  addItem(kind) {
    const item = new Item(this, kind, undefined, false);
    this.items.push(item);
    return item;
  }
}
