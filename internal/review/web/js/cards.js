// How an item looks outside the running text: in the queue, and beside its evidence.

function stateClasses(item) {
  return {
    selected: item === view.item,
    held: item.held && item.decision !== "accepted",
    accepted: item.decision === "accepted",
    rejected: item.decision === "rejected",
    qualified: item.caveat,
  };
}

const typePill = ({ kind, type }) => tinted(el("span", `pill ${kind}`, type), type);
const assertionBadge = (assertion) => assertion && el("span", "badge qualified", assertion);

function decisionBadge(item) {
  if (item.decision === "rejected") return el("span", "badge rejected", "Rejected");
  if (item.decision) return el("span", "badge accepted", item.edit ? (item.found ? "Edited" : "Added") : "Accepted");
  if (item.held) return el("span", "badge held", "Held back");
  return item.isReviewed && el("span", "badge accepted", "Reviewed");
}

function summary(item) {
  const values = item.mentions.map(valueOf);
  return item.kind === "relations" ? `${values[0]} → ${values[1]}` : values.join(" · ") || item.type;
}

function confidenceMeter(confidence) {
  const meter = el("span", "meter", percent(confidence));
  meter.style.setProperty("--share", confidence ?? 0);
  return confidence !== undefined && meter;
}

function queueRow(item) {
  return button(
    { row: true, ...stateClasses(item) },
    () => goToItem(item),
    el("span", "line", el("bdi", "value", summary(item)), confidenceMeter(item.confidence)),
    el("span", "line", typePill(item), assertionBadge(item.caveat), decisionBadge(item), el("bdi", "where", item.doc.record.id)),
  );
}

function card(item) {
  const { fixedRoles } = KINDS[item.kind];
  const parts = item.parts.map(({ role, mention }, i) => [role ?? fixedRoles[i], mention && valueOf(mention)]);
  const attributes = Object.entries(item.data.attributes ?? {}).filter(([name]) => name !== "assertion");
  const rows = [...parts, ...attributes].filter(([, value]) => value);
  return button(
    { card: true, ...stateClasses(item) },
    () => goToItem(item),
    el("span", "line", typePill(item), assertionBadge(item.caveat), decisionBadge(item), el("span", "where", percent(item.confidence))),
    fill(el("span", "parts"), rows.flatMap(([name, value]) => [el("span", "role", name), el("bdi", "value", value)])),
  );
}
