// Corrections: the reviewed text and its labels, as records.

// reviewedRanges joins neighbouring sentences, so that an item that crosses them lies in one range.
function reviewedRanges(doc) {
  const ranges = [];
  for (const index of [...doc.reviewed].sort((a, b) => a - b)) {
    const sentence = doc.text.sentence(index);
    if (ranges.at(-1)?.end === sentence.start) ranges.at(-1).end = sentence.end;
    else ranges.push(sentence);
  }
  return ranges;
}

// asLabel drops the model's confidence, which says nothing about what a person confirmed.
function asLabel({ data }) {
  const withoutConfidence = (value) => ({ ...value, confidence: undefined });
  return { ...withoutConfidence(data), arguments: data.arguments?.map(withoutConfidence) };
}

function correctedRecord(doc) {
  const { version, id, text, complexity } = doc.record;
  const labels = doc.items.filter((item) => item.stands && item.isReviewed);
  labels.sort((a, b) => (a.extent?.start ?? 0) - (b.extent?.start ?? 0));
  const record = { version, id, text, complexity, reviewed: doc.isReviewed ? undefined : reviewedRanges(doc) };
  for (const kind of new Set([...doc.kinds, ...labels.map((item) => item.kind)])) {
    record[kind] = labels.filter((item) => item.kind === kind).map(asLabel);
  }
  return record;
}

function downloadCorrections() {
  const marked = docs.filter((doc) => doc.reviewed.size > 0);
  const behind = docs.flatMap((doc) => doc.items.filter((item) => item.decision && !item.isReviewed));
  const warning = behind.length
    ? [`The download leaves out ${plural(behind.length, "decision")} in text that is not marked as reviewed, first in ${behind[0].doc.record.id}.`]
    : [];
  const advice = "Only reviewed text counts as labelled. Mark a sentence with S, or a whole document with D.";
  const save = () => {
    saveFile("corrections.jsonl", marked.map((doc) => `${JSON.stringify(correctedRecord(doc))}\n`));
    work.undownloaded = behind.length > 0;
    notify(`Downloaded ${plural(marked.length, "document")} as corrections.jsonl.`);
  };
  if (!marked.length) ask("Nothing is marked as reviewed", [...warning, advice]);
  else if (behind.length) ask("Some decisions are not in the download", [...warning, advice], "Download anyway", save);
  else save();
}
