// The dialog that changes an item or adds a missed one.

const STANDARD_ASSERTIONS = ["negated", "alleged", "conditional"];

// namesInUse collects names from the items of one kind.
function namesInUse(kind, pick) {
  return [...new Set(ranked.filter((item) => item.kind === kind).flatMap(pick))].filter(Boolean).sort();
}

const formRow = (label, ...nodes) => el("div", "form-row", typeof label === "string" ? el("span", "label", label) : label, ...nodes);

function partRow(kind, index, { role, mention } = {}) {
  const fixedRole = KINDS[kind].fixedRoles[index];
  const roleField = !fixedRole && choiceField("role", namesInUse(kind, (item) => item.parts.map((part) => part.role)), role);
  const words = spanField(mention, Boolean(fixedRole) && kind !== "events");
  const mentionTypes = () => [...typesOf("entities"), ...namesInUse(kind, (item) => item.mentions.map((m) => m.type))];
  const typeField = kind === "relations" && choiceField("entity type", mentionTypes(), mention?.type, "No type");
  const read = () => {
    const span = words.read();
    const type = typeField ? typeField.read() : kind === "events" ? mention?.type : undefined;
    if (!span) return fixedRole ? [{}] : [];
    return [{ role: fixedRole ? undefined : roleField.read(), span: { ...span, type } }];
  };
  return { node: formRow(fixedRole ?? roleField.node, words.node, typeField.node), read };
}

// An item made twice would count twice in scores and in training.
function faultOf(item, kind, edit) {
  const spans = edit.parts.filter((part) => part.span);
  if (!spans.length) return "Give the words of the trigger or of an argument.";
  if (kind === "relations" && new Set(spans.slice(2).map((part) => part.role)).size < spans.length - 2) {
    return "A relation holds each qualifier once.";
  }
  const sameParts = ({ parts }) =>
    parts.length === edit.parts.length && parts.every((part, i) => part.role === edit.parts[i].role && sameSpan(part.mention, edit.parts[i].span));
  const isTwin = (other) => other !== item && other.kind === kind && other.stands && other.type === edit.type && sameParts(other);
  return view.doc.items.some(isTwin) ? "The document already has this finding." : "";
}

// A list that the run did not look for stays unlabelled, so only the document's own kinds can be added.
const kindsToAdd = () => (view.doc.kinds.length ? view.doc.kinds : Object.keys(KINDS));

function kindSwitch(kind, parts) {
  const choice = (other) =>
    Object.assign(button("", () => openEditor({ kind: other, parts }), KINDS[other].name), { ariaPressed: other === kind });
  return kindsToAdd().length > 1 && el("nav", "switch", ...kindsToAdd().map(choice));
}

function openEditor({ item, kind = item.kind, parts = item.parts, focus = "words" }) {
  const { name, fixedRoles, extraPart } = KINDS[kind];
  const dialog = byId("editor");
  const type = choiceField("type", typesOf(kind), item?.type);
  const assertions = [...(kind === "entities" ? [] : STANDARD_ASSERTIONS), ...namesInUse(kind, (other) => other.assertion)];
  const assertion = choiceField("assertion", assertions, item?.assertion, "Stated as fact");
  const rows = Array.from({ length: Math.max(parts.length, fixedRoles.length) }, (_, i) => partRow(kind, i, parts[i]));
  const addRow = () => {
    rows.push(partRow(kind, rows.length));
    rows.at(-2).node.after(rows.at(-1).node);
    rows.at(-1).node.querySelector("select").focus();
  };
  const fault = Object.assign(el("p", "fault"), { role: "alert" });
  const form = el(
    "form",
    "",
    el("header", "", el("h1", "", `${item ? "Edit" : "Add a missed"} ${name.toLowerCase()}`), !item && kindSwitch(kind, parts)),
    ...rows.map((row) => row.node),
    extraPart && formRow("", button("link", addRow, `+ Add ${extraPart}`), el("span", "note", "To remove one, clear its words.")),
    formRow("Type", type.node),
    formRow("Assertion", assertion.node),
    fault,
    el("footer", "", button("", () => dialog.close(), "Cancel"), el("button", "primary", "Save ", el("kbd", "", "↵"))),
  );
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || event.target.tagName !== "SELECT") return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const edit = { type: type.read(), assertion: assertion.read(), parts: rows.flatMap((row) => row.read()) };
    fault.textContent = faultOf(item, kind, edit);
    if (fault.textContent) return;
    dialog.close();
    saveEdit(item, kind, edit);
  };
  fill(dialog, [form]).showModal();
  form.querySelector(`[name=${focus}]`).focus();
}

function addMissed() {
  const span = selectedSpan();
  const [kind] = kindsToAdd();
  if (!view.doc.text.sentenceCount) return;
  if (span) view.sentence = view.doc.text.sentenceAt(span.start);
  openEditor({ kind, parts: span ? [{ mention: view.doc.text.mention(span) }] : [], focus: span ? "type" : "words" });
}
