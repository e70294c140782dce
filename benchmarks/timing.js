// Watches a page from outside its own scripts: which text each frame painted, and when each key went down.

window.observed = { changes: [], keys: [] };
addEventListener("keydown", (event) => observed.keys.push(event.timeStamp), true);
addEventListener("DOMContentLoaded", () => {
  const probe = document.documentElement.appendChild(document.createElement("div"));
  probe.style.position = "fixed";
  let frame = 0;
  // A resize is reported after all of a frame's animation callbacks and its layout, just before it is painted.
  new ResizeObserver(() => {
    const phase = /TARGET|ANSWER/.exec(document.body.innerText)?.[0] ?? "";
    if (phase !== observed.changes.at(-1)?.phase) observed.changes.push({ phase, at: performance.now() });
  }).observe(probe);
  (function resizeInEachFrame() {
    probe.style.width = `${1 + (frame++ % 2)}px`;
    requestAnimationFrame(resizeInEachFrame);
  })();
});
