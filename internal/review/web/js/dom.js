// Building blocks of the page. Strings only ever become text nodes, so no document can add markup.

const byId = (id) => document.getElementById(id);

// el builds an element. classes is a string, or an object that says which of its keys apply.
function el(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = typeof classes === "string" ? classes : Object.keys(classes).filter((name) => classes[name]).join(" ");
  node.append(...children.filter(Boolean));
  return node;
}

function button(classes, onclick, ...children) {
  return Object.assign(el("button", classes, ...children), { type: "button", onclick });
}

// fill is replaceChildren for lists of any length.
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
}

const numbers = new Intl.NumberFormat("en");
const plural = (count, noun) => `${numbers.format(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (confidence) => (confidence === undefined ? "" : `${Math.round(confidence * 100)}%`);

function saveFile(name, lines) {
  const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  Object.assign(el("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let noticeTimer;

function notify(message) {
  byId("notice").textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), 7000);
}

// ask shows a question, and calls proceed if the reviewer agrees. Without a verb it only informs.
function ask(title, lines, verb, proceed) {
  const dialog = byId("question");
  const agree = verb && button("primary", () => (dialog.close(), proceed()), verb);
  const cancel = button("", () => dialog.close(), verb ? "Cancel" : "Close");
  fill(dialog, [el("h1", "", title), ...lines.map((line) => el("p", "", line)), el("footer", "", cancel, agree)]);
  dialog.showModal();
  (agree || cancel).focus();
}

// A scrolling list that builds only the rows in sight, so its length costs nothing.
class LongList {
  #values = [];
  #rows = el("div", "rows");

  constructor(box, rowHeight, renderRow, emptyText) {
    Object.assign(this, { box, rowHeight, renderRow, emptyText });
    box.append(this.#rows);
    box.style.setProperty("--row", `${rowHeight}px`);
    box.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(box);
  }

  // show replaces the values, and scrolls to the one to reveal.
  show(values, reveal) {
    this.#values = values;
    this.#rows.style.height = `${values.length * this.rowHeight}px`;
    const top = values.indexOf(reveal) * this.rowHeight;
    if (top >= 0) {
      const lowest = top + 2 * this.rowHeight - this.box.clientHeight;
      this.box.scrollTop = Math.min(top, Math.max(this.box.scrollTop, lowest));
    }
    this.#draw();
  }

  #draw() {
    const first = Math.floor(this.box.scrollTop / this.rowHeight);
    const inSight = this.#values.slice(first, first + Math.ceil(this.box.clientHeight / this.rowHeight) + 1);
    this.#rows.style.paddingTop = `${first * this.rowHeight}px`;
    fill(this.#rows, this.#values.length ? inSight.map(this.renderRow) : [el("p", "empty", this.emptyText)]);
  }
}
