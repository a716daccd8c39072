// The graph view, drawn by Cytoscape.

// More nodes than this cannot be read, and laying them out takes seconds.
const MOST_NODES = 80;
const MOST_EDGES = 300;
const NEIGHBOURS_A_HUB = 6;
const NODE_ROOM = { width: 170, height: 64 };

let cy, merged;
let drawnIds;

// chooseElements keeps what the filters, the search and the centre leave, best connected first.
function chooseElements() {
  const { centre } = view;
  let nodes = merged.nodes.filter((node) => evidenceOf(node).length);
  const between = (edges) => {
    const ids = new Set(nodes.map((node) => node.id));
    return edges.filter((edge) => ids.has(edge.source) && ids.has(edge.target));
  };
  let edges = between(merged.edges.filter((edge) => evidenceOf(edge).length));
  const named = (node) => [node.name, ...(node.aliases ?? [])].some((name) => matches(name, view.pattern));
  const sought = new Set(centre ? [centre] : view.pattern ? nodes.filter(named).map((node) => node.id) : []);
  if (centre || view.pattern) edges = edges.filter((edge) => sought.has(edge.source) || sought.has(edge.target));
  const links = Map.groupBy(edges.flatMap(({ source, target }) => [[source, target], [target, source]]), ([from]) => from);
  if (centre || view.pattern) nodes = nodes.filter((node) => sought.has(node.id) || links.has(node.id));
  const degree = (node) => links.get(node.id)?.length ?? 0;
  nodes.sort((a, b) => sought.has(b.id) - sought.has(a.id) || degree(b) - degree(a) || b.evidence.length - a.evidence.length);
  const totals = { nodes: nodes.length, edges: edges.length };
  // A hub comes with some neighbours: cut off from them all, it would look unlinked.
  const kept = new Set();
  for (const { id } of nodes) {
    if (kept.size >= MOST_NODES) break;
    const neighbours = (links.get(id) ?? []).slice(0, NEIGHBOURS_A_HUB).map(([, to]) => to);
    for (const member of [id, ...neighbours]) if (kept.size < MOST_NODES) kept.add(member);
  }
  nodes = nodes.filter((node) => kept.has(node.id));
  return { nodes, edges: between(edges).slice(0, MOST_EDGES), totals };
}

// plainColours returns a function that turns any CSS colour into the rgb() that Cytoscape reads.
function plainColours() {
  const [probe, known] = [byId("graph"), new Map()];
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  return (colour) => {
    if (!known.has(colour)) {
      probe.style.color = colour;
      pixel.fillStyle = getComputedStyle(probe).color;
      pixel.fillRect(0, 0, 1, 1);
      known.set(colour, `rgb(${pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)})`);
    }
    return known.get(colour);
  };
}

function graphStyle() {
  const plain = plainColours();
  const [ink, muted, faint, paper, accent, bad] = ["ink", "muted", "faint", "paper", "accent", "bad"].map((name) => plain(`var(--${name})`));
  const size = (node) => Math.min(16 + 5 * Math.sqrt(node.data("part").evidence.length), 46);
  const colour = (node) => (node.data("part").type ? plain(`oklch(var(--stroke) ${hueOf(node.data("part").type)})`) : faint);
  const rules = {
    "node, edge": {
      label: "data(label)", "font-family": getComputedStyle(document.body).fontFamily.replaceAll('"', ""),
      "text-outline-color": paper, "text-outline-width": 2.5, "overlay-opacity": 0,
    },
    node: {
      width: size, height: size, "background-color": colour,
      color: ink, "font-size": 12, "font-weight": 500, "text-valign": "bottom", "text-margin-y": 5,
      "text-wrap": "ellipsis", "text-max-width": NODE_ROOM.width - 10, "text-events": "yes",
    },
    "node.event": { shape: "diamond", "background-color": muted },
    "node.qualified": { "background-opacity": 0.2, "border-width": 2, "border-style": "dashed", "border-color": bad, color: bad },
    edge: {
      width: 1.4, "curve-style": "bezier", "line-color": faint, "target-arrow-color": faint, "target-arrow-shape": "triangle",
      color: muted, "font-size": 10, "text-rotation": "autorotate", "text-events": "yes",
    },
    "edge.qualified": { "line-style": "dashed", "line-color": bad, "target-arrow-color": bad, color: bad },
    ":selected": { "underlay-color": accent, "underlay-opacity": 0.22, "underlay-padding": 6, "underlay-shape": "ellipse" },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}

function cytoscapeElement(part) {
  const { id, source, target, kind, assertion } = part;
  const name = part.predicate ?? part.name;
  const classes = [kind, assertion && "qualified"].filter(Boolean);
  return { data: { id, source, target, part, label: assertion ? `${name} (${assertion})` : name }, classes };
}

// arrangeGraph spreads the linked nodes over a box of the view's shape, and sets the others in rows beneath it.
function arrangeGraph() {
  const alone = cy.nodes().filter((node) => node.degree() === 0);
  const linked = cy.elements().difference(alone);
  const area = (4 * linked.nodes().length + alone.length) * NODE_ROOM.width * NODE_ROOM.height;
  const w = Math.max(Math.sqrt((area * cy.width()) / cy.height()), NODE_ROOM.width);
  const cols = Math.floor(w / NODE_ROOM.width);
  const below = Math.ceil(alone.length / cols) * NODE_ROOM.height;
  const h = Math.max(area / w - below, NODE_ROOM.height);
  // Starting from a circle, not at random, the same graph gets much the same picture.
  linked.layout({ name: "circle", fit: false }).run();
  linked.layout({ name: "cose", fit: false, animate: false, nodeDimensionsIncludeLabels: true, boundingBox: { x1: 0, y1: 0, w, h } }).run();
  alone.layout({ name: "grid", fit: false, cols, boundingBox: { x1: 0, y1: h + NODE_ROOM.height, w, h: below } }).run();
  cy.fit(cy.elements(), 28);
  if (cy.zoom() > 1.3) cy.zoom(1.3).center();
}

function drawSelection() {
  const [chosen] = cy.$(":selected");
  const ends = chosen?.isEdge() ? [chosen.source(), chosen.target()] : [chosen];
  drawEvidence(chosen?.data("part"), chosen && ends.map((node) => node.data("part").name).join(" → "));
}

function drawGraphFacts({ nodes, edges, totals }) {
  const shown = (list, total, noun) => (list.length < total ? `${list.length} of ` : "") + plural(total, noun);
  const missing = ranked.filter((item) => item.stands && (item.edit || item.held)).length;
  byId("graph-facts").textContent = [
    shown(nodes, totals.nodes, "node"),
    shown(edges, totals.edges, "link"),
    nodes.length < totals.nodes && "the best connected: search to see others",
    missing && `without ${plural(missing, "finding")} that you added or edited`,
  ].filter(Boolean).join("  ·  ");
}

function drawGraph() {
  merged ??= loadGraph();
  cy ??= cytoscape({ container: byId("graph"), boxSelectionEnabled: false, minZoom: 0.1, maxZoom: 4 }).on("select unselect", drawSelection);
  const chosen = chooseElements();
  const parts = [...chosen.nodes, ...chosen.edges];
  const ids = parts.map((part) => part.id).join();
  cy.resize().style(graphStyle());
  if (ids !== drawnIds) {
    drawnIds = ids;
    cy.elements().remove();
    cy.add(parts.map(cytoscapeElement));
    if (view.centre) cy.$id(view.centre).select();
    arrangeGraph();
  }
  drawGraphFacts(chosen);
  drawSelection();
}

// centreGraph shows one node and its neighbours, or with no id the whole graph.
function centreGraph(id) {
  view.centre = id;
  drawnIds = undefined;
  drawGraph();
}
