// Connects the controls, and opens the least confident finding.

for (const control of document.querySelectorAll("[data-command]")) control.onclick = () => COMMANDS[control.dataset.command].run();
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => work.undownloaded && event.preventDefault());
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
byId("search").oninput = ({ target }) => change({ pattern: phrasePattern(target.value), spotlight: [], centre: undefined });
byId("threshold").oninput = ({ target }) => change({ threshold: target.value / 100 });
byId("held").onchange = ({ target }) => change({ showHeld: target.checked });
byId("troubled").onchange = ({ target }) => change({ onlyTroubled: target.checked });

const resumed = work.resume();
if (resumed) notify(`Your earlier work on ${plural(resumed, "document")} is restored.`);
indexItems();
drawTypes();
drawTotals();
drawKeys();
listDocs();
listQueue();
if (queue.length) stepItem(1);
else draw();
