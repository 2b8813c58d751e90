// Finds text in the steps, blocks, IR, assembly and nodes of every function.

const MOST_RESULTS = 500;

/** @typedef {Row & {names: string[], words: string}} Entry a result, the names that it uses, and all its text */

/** @type {Entry[] | undefined} Made for the first search. */
let searchIndex;

/** @param {Model} model @returns {Entry[]} */
function entriesOf(model) {
  const { name, source, firstLine } = model.trace;
  /**
   * @param {Omit<Place, "function">} part
   * @param {string} label
   * @param {string} text
   * @param {number} [line]
   * @param {string[]} names
   * @returns {Entry}
   */
  const entry = (part, label, text, line, names = [], more = "") => ({
    place: placeIn(model, part),
    label,
    text,
    aside: line ? `${name}, line ${line}` : name,
    tip: more || undefined,
    names: names.map((name) => name.toLowerCase()),
    words: [text, ...names, more].join("\n").toLowerCase(),
  });
  /** @param {Step} step */
  const stepEntry = (step) => {
    const more = [summaryOf(step), ...(step.event === "note" ? [step.pass, step.reason, step.refusal] : [])];
    return entry(
      { step: step.index },
      kindOf(step),
      nameOf(step),
      linesOf(step)[0],
      namesOf(step),
      more.filter(Boolean).join("\n"),
    );
  };
  /** Each node is found where it first appears. @param {Block} block */
  const nodeEntries = (block) => {
    const seen = new Set();
    return block.steps.flatMap((step) =>
      (step.event === "dag" ? step.nodes : isRewrite(step) ? step.changed : [])
        .filter((node) => !seen.has(node.id) && seen.add(node.id))
        .map((node) => entry({ step: step.index, node: node.id }, "node", spellDag(node.text), node.line)),
    );
  };
  return [
    entry({}, "function", name, undefined, [name]),
    ...model.steps.filter((step) => step.event !== "dag").map(stepEntry),
    ...model.blocks.map((block) => entry({ block: block.index }, "block", block.name)),
    ...source.map((text, at) => entry({ line: firstLine + at }, "IR", text.trim(), firstLine + at)),
    ...model.code.map(({ text, line }, code) => entry({ code }, "assembly", spellCode(text), line)),
    ...model.blocks.flatMap(nodeEntries),
  ];
}

/** Lists what has the text of the search box. The uses of a rule of just that name come first. */
function search() {
  const query = field("search").value.trim().replace(/\s+/g, " ").toLowerCase();
  element("found").hidden = element("found-divider").hidden = query === "";
  if (query === "") return fillList("results", []);
  searchIndex ??= data.functions.map(modelOf).flatMap(entriesOf);
  // `vreg1` is not a part of `vreg12`.
  const pattern = new RegExp(query.replace(/[^\w ]/g, "\\$&") + (/^(vreg|%|t)\d+$/.test(query) ? "\\b" : ""));
  const matches = searchIndex.filter((entry) => pattern.test(entry.words));
  const { named = [], others = [] } = Object.groupBy(matches, (entry) =>
    entry.names.includes(query) ? "named" : "others",
  );
  const exact = named.length > 0 && others.length > 0 ? `, ${named.length} by that name` : "";
  const cut = matches.length > MOST_RESULTS ? `; the first ${MOST_RESULTS} are listed` : "";
  element("tally").textContent = counted(matches.length, "result") + exact + cut;
  fillList("results", [...named, ...others].slice(0, MOST_RESULTS));
}

/** @param {string} address marks the result that leads there, if one does */
function showResult(address) {
  const at = [...element("results").children].findIndex((row) => row.getAttribute("data-address") === address);
  light("results", at < 0 ? [] : [at], { picked: at < 0 ? undefined : at });
}

function setUpSearch() {
  const box = field("search");
  box.addEventListener("input", search);
  box.addEventListener("keydown", (event) => {
    const rows = /** @type {HTMLElement[]} */ ([...element("results").children]);
    const at = rows.findIndex((row) => row.classList.contains("lit"));
    if (event.key === "Enter") rows.at(event.shiftKey ? Math.max(at, 0) - 1 : (at + 1) % rows.length)?.click();
    else if (event.key === "ArrowDown") rows.at(Math.max(at, 0))?.focus();
    else if (event.key === "Escape") endSearch();
    else return;
    event.preventDefault();
  });
  element("detail").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.dataset.search) return;
    box.value = target.dataset.search;
    search();
    showResult(location.hash);
  });
}

function endSearch() {
  field("search").value = "";
  field("search").blur();
  search();
}
