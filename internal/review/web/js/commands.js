// Every command, with its keys. Buttons name theirs in data-command; the help lists those with a label.

function change(settings) {
  Object.assign(view, settings);
  applyFilters();
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  draw();
}

// A command with inDocument needs the document in sight.
const COMMANDS = {
  nextItem: { keys: ["j"], label: "Next finding", run: () => stepItem(1) },
  previousItem: { keys: ["k"], label: "Previous finding", run: () => stepItem(-1) },
  accept: { keys: ["a"], label: "Accept", inDocument: true, run: onItem((item) => decide(item, "accepted")) },
  reject: { keys: ["r"], label: "Reject", inDocument: true, run: onItem((item) => decide(item, "rejected")) },
  retype: { keys: ["t"], label: "Change the type", inDocument: true, run: onItem((item) => openEditor({ item, focus: "type" })) },
  edit: { keys: ["e"], label: "Edit the words", inDocument: true, run: onItem((item) => openEditor({ item })) },
  add: { keys: ["n"], label: "Add a missed finding", inDocument: true, run: addMissed },
  undo: { keys: ["u", "ctrl+z"], label: "Undo", run: undo },
  nextSentence: { keys: ["arrowdown"], shown: "↓", label: "Next sentence", inDocument: true, run: () => stepSentence(1) },
  previousSentence: { keys: ["arrowup"], shown: "↑", label: "Previous sentence", inDocument: true, run: () => stepSentence(-1) },
  markSentence: { keys: ["s"], label: "Mark the sentence as reviewed", inDocument: true, run: () => markSentence(view.sentence) },
  markDocument: { keys: ["d"], label: "Mark the document as reviewed", inDocument: true, run: markDocument },
  nextDocument: { keys: ["]"], label: "Next document", run: () => stepDocument(1) },
  previousDocument: { keys: ["["], label: "Previous document", run: () => stepDocument(-1) },
  switchScope: { keys: ["o"], label: "Queue: this document or all", run: () => change({ scope: view.scope === "all" ? "document" : "all" }) },
  switchView: { keys: ["g"], label: "Graph or documents", run: () => change({ mode: view.mode === "graph" ? "documents" : "graph" }) },
  search: { keys: ["/"], label: "Search; Enter for the next hit", run: () => byId("search").select() },
  download: { keys: ["ctrl+s"], label: "Download corrections", run: downloadCorrections },
  help: { keys: ["?"], run: () => (byId("help").showModal(), byId("close-help").focus()) },
  closeHelp: { run: () => byId("help").close() },
  discard: { run: discardWork },
  theme: { run: switchTheme },
  showDocuments: { run: () => goTo(view) },
  showGraph: { run: () => change({ mode: "graph" }) },
  wholeGraph: { run: () => centreGraph() },
  scopeAll: { run: () => change({ scope: "all" }) },
  scopeDocument: { run: () => change({ scope: "document" }) },
  allTypes: { run: () => (view.hiddenTypes.clear(), itemsChanged()) },
};

function onKey(event) {
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  if (event.target === byId("search")) {
    if (event.key === "Enter") nextHit();
    if (event.key !== "Escape") return;
    event.preventDefault();
    return byId("reader").focus();
  }
  if (event.target === byId("threshold") && event.key.startsWith("Arrow")) return;
  // Some keyboards need Alt or AltGr for brackets, but none for letters.
  if (event.altKey && /^([a-z]|Arrow.*)$/i.test(event.key)) return;
  const key = ((event.ctrlKey || event.metaKey) && !event.altKey ? "ctrl+" : "") + event.key.toLowerCase();
  const command = Object.values(COMMANDS).find(({ keys }) => keys?.includes(key));
  if (!command || (command.inDocument && view.mode !== "documents")) return;
  event.preventDefault();
  command.run();
}

function drawKeys() {
  const entry = ({ keys, shown, label }) => el("div", "", el("dt", "", el("kbd", "", shown ?? keys[0])), el("dd", "", label));
  fill(byId("keys"), Object.values(COMMANDS).filter((command) => command.label).map(entry));
}
