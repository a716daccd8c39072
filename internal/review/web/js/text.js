// A document's text. Records count code points and JavaScript counts UTF-16 units: only this file knows both.

// countWhile counts the leading values that pass the test, by bisection.
function countWhile(values, test) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(values[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

// phrasePattern matches a phrase in any letter case and however it is wrapped. A blank one gives null.
function phrasePattern(phrase) {
  const escaped = phrase.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return escaped ? new RegExp(escaped.replace(/\s+/g, "\\s+"), "giu") : null;
}

const matches = (string, pattern) => string.search(pattern) >= 0;

class SourceText {
  #pairs; // Where the characters of two units begin.

  constructor(string, sentenceStarts) {
    this.string = string;
    this.sentenceStarts = sentenceStarts;
    this.#pairs = Array.from(string.matchAll(/[\uD800-\uDBFF]/g), (match) => match.index);
    this.length = string.length - this.#pairs.length;
  }

  #unit(offset) {
    return offset + countWhile(this.#pairs, (unit, before) => unit - before < offset);
  }

  #offset(unit) {
    return unit - countWhile(this.#pairs, (pair) => pair < unit);
  }

  slice(start, end) {
    return this.string.slice(this.#unit(Math.max(start, 0)), this.#unit(end));
  }

  // advance gives the offset that lies a stretch of this text after start.
  advance(start, stretch) {
    return this.#offset(this.#unit(start) + stretch.length);
  }

  find(pattern) {
    return Array.from(this.string.matchAll(pattern), (match) => ({
      start: this.#offset(match.index),
      end: this.#offset(match.index + match[0].length),
    }));
  }

  get sentenceCount() {
    return this.sentenceStarts.length;
  }

  sentence(index) {
    return { start: this.sentenceStarts[index], end: this.sentenceStarts[index + 1] ?? this.length };
  }

  sentenceAt(offset) {
    return countWhile(this.sentenceStarts, (start) => start <= offset) - 1;
  }

  // sentencesOf lists the sentences that a span touches.
  sentencesOf({ start, end }) {
    const first = this.sentenceAt(start);
    return Array.from({ length: Math.max(this.sentenceAt(end - 1) - first, 0) + 1 }, (_, i) => first + i);
  }

  mention({ start, end, type }) {
    const text = this.slice(start, end);
    return { text, type, start, end, normalized: /[\r\n\f]/.test(text) ? text.replace(/\s+/g, " ") : undefined };
  }
}
