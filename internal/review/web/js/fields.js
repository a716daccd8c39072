// The editor's inputs. Each returns its node and a function that reads it.

const MOST_OCCURRENCES = 50;
const CONTEXT_LENGTH = 28;

const textInput = (properties) => Object.assign(el("input", ""), { type: "text", autocomplete: "off", ...properties });

// choiceField offers the names in use, and a box for a new one. blank, if given, names the empty choice.
function choiceField(name, known, value, blank) {
  const names = [...new Set([...(blank ? [""] : []), ...known, ...(value ? [value] : [])])];
  const select = fill(el("select", ""), [...names.map((option) => new Option(option || blank)), new Option("Other…")]);
  const other = textInput({ name: `new-${name}`, placeholder: `New ${name}`, ariaLabel: `New ${name}`, pattern: ".*\\S.*" });
  Object.assign(select, { name, ariaLabel: name, selectedIndex: Math.max(names.indexOf(value), 0) });
  select.onchange = () => {
    other.required = select.selectedIndex === names.length;
    other.hidden = other.disabled = !other.required;
  };
  select.onchange();
  return { node: el("div", "field", select, other), read: () => (names[select.selectedIndex] ?? other.value.trim()) || undefined };
}

// occurrences lists where a phrase stands: whole words first, then by distance from the current sentence.
function occurrences(phrase) {
  const pattern = phrasePattern(phrase);
  const { text } = view.doc;
  const distance = (span) => Math.abs(text.sentenceAt(span.start) - view.sentence);
  const splitsWord = (offset) => /^[\p{Cased}\p{N}]{2}$/u.test(text.slice(offset - 1, offset + 1));
  const isFragment = (span) => splitsWord(span.start) || splitsWord(span.end);
  const spans = pattern ? text.find(pattern) : [];
  return spans.sort((a, b) => isFragment(a) - isFragment(b) || distance(a) - distance(b)).slice(0, MOST_OCCURRENCES);
}

function occurrenceOption({ start, end }) {
  const { text } = view.doc;
  const [before, after] = [text.slice(start - CONTEXT_LENGTH, start), text.slice(end, end + CONTEXT_LENGTH)];
  return new Option(`${text.sentenceAt(start) + 1}:  …${before}[${text.slice(start, end)}]${after}…`);
}

// spanField takes a span as typed words, so that it needs no mouse and can only be text of the document.
function spanField(mention, required) {
  const value = mention?.text.replace(/\s+/g, " ") ?? "";
  const input = textInput({ name: "words", ariaLabel: "Words", placeholder: "Words from the document", value, required });
  const select = Object.assign(el("select", "occurrences"), { name: "occurrence", ariaLabel: "Which occurrence" });
  let spans = [];
  const locate = (chosen) => {
    spans = occurrences(input.value);
    if (isPlaced(chosen)) spans = [chosen, ...spans.filter((span) => !sameSpan(span, chosen))];
    fill(select, spans.map(occurrenceOption)).hidden = spans.length === 0;
    input.setCustomValidity(spans.length || !input.value ? "" : "These words are not in the document.");
  };
  input.oninput = () => locate();
  locate(mention);
  const read = () => spans.length > 0 && { start: spans[select.selectedIndex].start, end: spans[select.selectedIndex].end };
  return { node: el("div", "field wide", input, select), read };
}
