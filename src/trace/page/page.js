// Shows the place that the address names, and moves from place to place.

let place = placeAt(location.hash);
let view = viewOf(place);

/** @param {string} address */
function show(address) {
  place = placeAt(address);
  view = viewOf(place);
  document.title = `${view.title} · ${view.model.trace.name} · ${data.file}`;
  element("title").textContent = element("title").title = view.title;
  element("detail").replaceChildren(...view.detail);
  element("detail").scrollTo(0, 0);
  const fired = element("detail").querySelector("mark");
  fired?.parentElement?.scrollTo(0, fired.offsetTop + fired.offsetHeight - fired.parentElement.clientHeight + 18);
  showListings(view, place);
  showGraph(view, place.node);
  showResult(address);
  for (const [id, destination] of Object.entries(MOVES)) element(id).ariaDisabled = String(!destination());
}

/** Whether a key is being held down. All the steps that it passes make one entry of the history. */
let isRepeating = false;

/** @param {string} address */
function go(address) {
  show(address);
  if (address !== location.hash) history[isRepeating ? "replaceState" : "pushState"](null, "", address);
}

/** @param {Step | undefined} step */
const atStep = (step) => step && placeIn(view.model, { step: step.index });

/** @param {1 | -1} way @returns {Place | undefined} the next step that way, in another block if need be */
function nearestStep(way) {
  const { model, block, step } = view;
  const steps = model.blocks.flatMap((block) => block.steps).filter((it) => it === step || isListed(it, view));
  if (step) return atStep(steps[steps.indexOf(step) + way]);
  /** @param {Step} it */
  const isAhead = (it) => it.owner.index >= block.index;
  return atStep(way > 0 ? steps.find(isAhead) : steps.findLast((it) => !isAhead(it)));
}

/** @param {number} block */
const atBlock = (block) => view.model.blocks[block] && placeIn(view.model, { block });

/** @type {Record<string, () => Place | undefined>} Where each button leads. */
const MOVES = {
  "previous-block": () => atBlock(view.block.index - 1),
  "next-block": () => atBlock(view.block.index + 1),
  "first-step": () => atStep(listing.steps.at(0)),
  "previous-step": () => nearestStep(-1),
  "next-step": () => nearestStep(1),
  "last-step": () => atStep(listing.steps.at(-1)),
};

/** A key presses the button that names it. @param {KeyboardEvent} event */
function pressButton(event) {
  const { key, altKey, ctrlKey, metaKey } = event;
  // Many keyboards need AltGr or Option for a bracket.
  const isBrowsers = metaKey || (key.length > 1 ? altKey || ctrlKey : ctrlKey && !altKey);
  if (isBrowsers || event.defaultPrevented || event.target === element("search")) return;
  const controls = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[aria-keyshortcuts]")]);
  const control = controls.find((it) => it.ariaKeyShortcuts?.split(" ").includes(key));
  if (!control) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.select();
  else control.click();
}

Object.assign(element("file"), { textContent: data.file.replace(/.*[/\\]/, ""), title: data.file });
data.functions.forEach((trace) => picker("function").add(new Option(trace.name)));
picker("function").onchange = () => go(addressOf({ function: data.functions[picker("function").selectedIndex].name }));
picker("block").onchange = () => go(addressOf(atBlock(picker("block").selectedIndex)));
for (const [id, destination] of Object.entries(MOVES)) {
  element(id).onclick = () => {
    const next = destination();
    if (next) go(addressOf(next));
  };
}
element("routine").onchange = element("more").onchange = () => show(addressOf(place));
document.querySelectorAll("hr").forEach(setUpDivider);
setUpLists(go);
setUpSearch();
setUpZoom();
addEventListener("keydown", (event) => (isRepeating = event.repeat), { capture: true });
addEventListener("keyup", () => (isRepeating = false));
addEventListener("keydown", pressButton);
addEventListener("hashchange", () => show(location.hash));
show(location.hash);
