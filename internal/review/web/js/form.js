// The server's page: sends a text or a file, and shows the review page that comes back.

const TOKEN_KEY = "chatie-local token";
const TASKS = {
  ner: { labels: "entity_types", such: "drug, dose, side effect" },
  re: { labels: "relations", such: "works for, owns" },
  ee: { labels: "events", such: "payment, dismissal" },
  kg: { labels: "entity_types", such: "person, company, place" },
};
// The value of the menu's entry for types that the user writes. No schema's name is empty.
const OWN_TYPES = "";

const order = { catalogue: undefined, task: "ner", file: undefined, sending: undefined };

// call returns the server's reply, or throws what the user should be told.
async function call(path, { headers, ...options } = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const reply = await fetch(path, { ...options, headers: { ...headers, ...(token && { Authorization: `Bearer ${token}` }) } });
  if (reply.ok) return reply;
  if (reply.status !== 401) throw new Error((await reply.json()).error);
  sessionStorage.removeItem(TOKEN_KEY);
  byId("order").hidden = true;
  byId("sign-in").hidden = false;
  byId("token").focus();
  throw new Error(token ? "That is not the server's token." : "");
}

async function reporting(work) {
  byId("problem").textContent = "";
  try {
    await work();
  } catch (error) {
    if (error.name === "AbortError") return;
    byId("problem").textContent = error.name === "Error" ? error.message : "The server did not answer. Check that it is running, and that the file is within its limit.";
  }
}

async function start() {
  order.catalogue = await (await call("v1/schemas")).json();
  const [first] = order.catalogue.schemas;
  byId("model").textContent = order.catalogue.model;
  byId("sign-in").hidden = true;
  byId("order").hidden = false;
  byId("text").focus();
  chooseTask(first.tasks[0]);
}

function chooseTask(task) {
  const { fixed, schemas } = order.catalogue;
  order.task = task;
  for (const control of byId("tasks").children) {
    control.ariaPressed = control.value === task;
    control.disabled = fixed && control.value !== task;
  }
  const menu = byId("schema");
  const before = menu.length ? menu.value : undefined;
  const options = schemas.filter(({ tasks }) => tasks.includes(task)).map(({ name }) => new Option(name, name));
  fill(menu, [...options, !fixed && new Option("My own types…", OWN_TYPES)]);
  if ([...menu.options].some(({ value }) => value === before)) menu.value = before;
  drawSchema();
}

function drawSchema() {
  const schema = order.catalogue.schemas.find(({ name }) => name === byId("schema").value);
  const { labels, such } = TASKS[order.task];
  Object.assign(byId("types"), { hidden: Boolean(schema), required: !schema, placeholder: such });
  const taught = schema?.taught?.includes(order.task) ? " The server has examples for it." : "";
  byId("about").textContent = schema ? schema.description + taught : "Name what to look for, with commas between.";
  const names = [...(schema?.[labels] ?? []), ...((order.task === "kg" && schema?.relations) || [])];
  fill(byId("labels"), names.map((name) => el("span", "pill entities", name)));
}

function chooseFile(file) {
  order.file = file;
  byId("file").value = "";
  byId("text").hidden = Boolean(file);
  byId("upload").hidden = !file;
  byId("file-name").textContent = file?.name ?? "";
  byId("file-size").textContent = file ? plural(file.size, "byte") : "";
}

// Text goes as JSON, since a form would rewrite its line ends.
function describeRequest() {
  const schema = byId("schema").value;
  const types = byId("types").value.split(/[,，、]/);
  const choice = { task: order.task, ...(schema === OWN_TYPES ? { types } : { schema }) };
  const text = byId("text").value;
  if (!order.file && !text.trim()) throw new Error("Paste some text, or drop a file.");
  if (!order.file) return { headers: { "Content-Type": "application/json" }, body: JSON.stringify({ ...choice, id: "Pasted text", text }) };
  const body = new FormData();
  for (const [name, value] of Object.entries(choice)) body.append(name, value);
  for (const { id, value } of byId("upload").querySelectorAll("input")) body.append(id, value);
  body.append("file", order.file);
  return { body };
}

function setSending(controller) {
  order.sending = controller;
  byId("extract").hidden = Boolean(controller);
  byId("cancel").hidden = !controller;
}

async function extract() {
  if (order.sending) return;
  const { headers, body } = describeRequest();
  setSending(new AbortController());
  try {
    const reply = await call("v1/extract", { method: "POST", headers: { ...headers, Accept: "text/html" }, body, signal: order.sending.signal });
    byId("review").srcdoc = await reply.text();
    showResults(true);
  } finally {
    setSending(undefined);
  }
}

function showResults(shown) {
  byId("result").hidden = !shown;
  byId("resume").hidden = false;
  byId("masthead").inert = byId("order").inert = shown;
  byId(shown ? "review" : "text").focus();
}

function saveResults() {
  const documents = JSON.parse(byId("review").contentDocument.getElementById("documents-data").textContent);
  saveFile("results.jsonl", documents.map(({ record }) => `${JSON.stringify(record)}\n`));
}

function onSubmit(id, work) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    reporting(work);
  };
}

onSubmit("order", extract);
onSubmit("sign-in", () => {
  sessionStorage.setItem(TOKEN_KEY, byId("token").value.trim());
  byId("token").value = "";
  return start();
});
for (const control of byId("tasks").children) control.onclick = () => chooseTask(control.value);
byId("schema").onchange = drawSchema;
byId("text").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) byId("order").requestSubmit();
};
byId("browse").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => chooseFile(target.files[0]);
byId("remove").onclick = () => chooseFile(undefined);
byId("cancel").onclick = () => order.sending.abort();
byId("back").onclick = () => showResults(false);
byId("resume").onclick = () => showResults(true);
byId("save").onclick = saveResults;

for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    const { types, files } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name !== "drop") return;
    byId("problem").textContent = files.length > 1 ? "Drop one file at a time." : "";
    if (files.length === 1) chooseFile(files[0]);
  });
}

reporting(start);
