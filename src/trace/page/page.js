// Steps through the events of one block at a time. Text from the input only ever goes into `textContent`.

/**
 * @typedef {{name: string, place: string | null}} Rule
 * @typedef {{event: "block", block: string, number: number}} BlockEvent
 * @typedef {{event: "dag", title: string, nodes: DagNode[]}} DagEvent
 * @typedef {{event: "combine" | "legalize", rule: Rule, number: number | null, demanded: string | null,
 *   before: DagNode, after: DagNode, made: DagNode[], changed?: DagNode[], removed?: number[], summary: string}} Rewrite
 * @typedef {{event: "declined", rule: Rule, node: DagNode, guard: string}} Declined
 * @typedef {{event: "select", rule: Rule, node: DagNode, folded: number[], summary: string, instructions: string[]}} Choice
 * @typedef {{event: "code", text: string, line: number, makers: number[]}} Code
 * @typedef {DagEvent | Rewrite | Declined | Choice} Step
 * @typedef {{name: string, firstLine: number, source: string[], events: (BlockEvent | Step | Code)[]}} Trace
 * @typedef {{name: string, steps: Step[]}} Block
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const picker = (id) => /** @type {HTMLSelectElement} */ (element(id));

/** @type {{file: string, functions: Trace[], rules: Record<string, string>}} */
const data = JSON.parse(element("data").textContent ?? "");
/** @type {{trace: Trace, blocks: Block[], code: Code[], block: number, step: number}} */
const shown = { trace: data.functions[0], blocks: [], code: [], block: -1, step: 0 };

/**
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T, index: number) => [label: string | null, text: string]} describe
 * @param {(item: T, index: number) => void} onClick
 */
function fillList(id, items, describe, onClick) {
  element(id).replaceChildren();
  items.forEach((item, index) => {
    const row = element(id).appendChild(document.createElement("div"));
    const [label, text] = describe(item, index);
    if (label !== null) row.dataset.label = label;
    row.textContent = text;
    row.addEventListener("click", () => onClick(item, index));
  });
}

/**
 * @param {string} id
 * @param {(index: number) => boolean} isLit
 */
function light(id, isLit) {
  [...element(id).children].forEach((row, index) => row.classList.toggle("lit", isLit(index)));
  const first = element(id).querySelector(".lit");
  const scrolled = element(id).scrollLeft;
  first?.scrollIntoView({ block: "nearest" });
  element(id).scrollLeft = scrolled;
}

/** @param {Step} step @returns {DagNode | undefined} the node that it is about */
const subjectOf = (step) => ("node" in step ? step.node : "before" in step ? step.before : undefined);

/** Branches name a block by its number. @param {BlockEvent} event */
const blockName = ({ block, number }) => (block === `bb${number}` ? block : `${block} (bb${number})`);

/** @param {number} index */
function showFunction(index) {
  const trace = (shown.trace = data.functions[index]);
  Object.assign(shown, { blocks: [], code: [], block: -1 });
  for (const event of trace.events) {
    if (event.event === "block") shown.blocks.push({ name: blockName(event), steps: [] });
    else if (event.event === "code") shown.code.push(event);
    else shown.blocks.at(-1)?.steps.push(event);
  }
  picker("function").selectedIndex = index;
  picker("block").replaceChildren(...shown.blocks.map((block) => new Option(block.name)));
  fillList(
    "source",
    trace.source,
    (text, at) => [String(trace.firstLine + at), text],
    (_, at) => showLine(trace.firstLine + at),
  );
  fillList("code", shown.code, (code) => [null, code.text.replace(/^\t/, "  ")], showMaker);
  showStep(0, 0);
}

/** @param {Code} code @param {number} index */
function showMaker(code, index) {
  const maker = shown.trace.events[code.makers[0]];
  if (!showFirst((step) => step === maker)) showLine(code.line);
  light("code", (at) => at === index);
}

/** Goes to the first step about a line of IR, and lights all the code that came of the line. @param {number} line */
function showLine(line) {
  showFirst((step) => subjectOf(step)?.line === line);
  light("source", (at) => shown.trace.firstLine + at === line);
  light("code", (at) => line > 0 && shown.code[at].line === line);
}

/** @param {(step: Step) => boolean} isWanted @returns {boolean} whether there is such a step */
function showFirst(isWanted) {
  const block = shown.blocks.findIndex(({ steps }) => steps.some(isWanted));
  if (block >= 0) showStep(block, shown.blocks[block].steps.findIndex(isWanted));
  return block >= 0;
}

/**
 * @param {Step[]} steps
 * @returns {{dag: Dag, gone: number[]}} the DAG after the last step, together with the nodes that this step removed
 */
function replay(steps) {
  /** @type {Dag} */
  const dag = new Map();
  /** @type {number[]} */
  let gone = [];
  for (const step of steps.slice(steps.findLastIndex((step) => step.event === "dag"))) {
    gone.forEach((id) => dag.delete(id));
    gone = ("before" in step && step.removed) || [];
    const nodes = "nodes" in step ? step.nodes : ("before" in step && step.changed) || [];
    nodes.forEach((node) => dag.set(node.id, node));
  }
  return { dag, gone };
}

/** @param {Step} step @returns {{lit: number[], summary: string}} */
function describe(step) {
  switch (step.event) {
    case "dag":
      return { lit: [], summary: `${step.nodes.length} nodes, not counting constants and addresses` };
    case "declined":
      return { lit: [step.node.id], summary: `The target declines ${step.guard}` };
    case "select":
      return {
        lit: [step.node.id, ...step.folded],
        summary: `${step.summary} => ${step.instructions.join("; ") || "no code"}`,
      };
    default: {
      const bits = step.demanded ? ` in the bits ${step.demanded}` : "";
      return { lit: [step.after, ...step.made].map((node) => node.id), summary: step.summary + bits };
    }
  }
}

/** @param {number} block @param {number} index @param {DagNode} [picked] a node to light in place of the step's own */
function showStep(block, index, picked) {
  const steps = shown.blocks[block]?.steps;
  const step = steps?.[index];
  if (!step) return;
  if (block !== shown.block) {
    /** @type {(step: Step) => [string, string]} */
    const row = (step) => (step.event === "dag" ? ["DAG", step.title] : [step.event, step.rule.name]);
    fillList("steps", steps, row, (_, at) => showStep(block, at));
  }
  Object.assign(shown, { block, step: index });
  picker("block").selectedIndex = block;
  history.replaceState(null, "", `#${picker("function").selectedIndex}/${block}/${index}`);

  const { lit, summary } = picked ? { lit: [picked.id], summary: picked.text } : describe(step);
  const number = "number" in step && step.number ? `Rewrite ${step.number}: ` : "";
  element("title").textContent =
    step.event === "dag"
      ? `${step.title} selection DAG`
      : `${number}${step.rule.name} (${step.rule.place ?? "built in"})`;
  element("summary").textContent = summary;
  element("rule").textContent = "rule" in step && step.rule.place ? data.rules[step.rule.name] : "";

  const { dag, gone } = replay(steps.slice(0, index + 1));
  const nodes = neighbourhood(dag, [...lit, ...gone]);
  element("extent").textContent =
    nodes.length < dag.size ? `${nodes.length} of ${dag.size} nodes; click one to move` : "";
  const pair = "before" in step ? [step.before.id, step.after.id] : [];
  drawGraph(element("graph"), nodes, { lit, gone, pair, onClick: (node) => showStep(block, index, node) });
  const focus = element("graph").querySelector(".lit, .gone") ?? element("graph").querySelector("g");
  focus?.scrollIntoView({ block: "center", inline: "center" });

  const lines = new Set([subjectOf(step)?.line, ...[...lit, ...gone].map((id) => dag.get(id)?.line)]);
  const isMade = (/** @type {Code} */ code) => code.makers.some((maker) => shown.trace.events[maker] === step);
  light("steps", (at) => at === index);
  light("source", (at) =>
    picked ? picked.line === shown.trace.firstLine + at : lines.has(shown.trace.firstLine + at),
  );
  light("code", (at) => (picked ? picked.line > 0 && shown.code[at].line === picked.line : isMade(shown.code[at])));
}

/** Moves by one step, into the next or the previous block if need be. @param {number} by */
function move(by) {
  const { blocks, block, step } = shown;
  if (blocks[block].steps[step + by]) showStep(block, step + by);
  else if (blocks[block + by]) showStep(block + by, by > 0 ? 0 : blocks[block + by].steps.length - 1);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowRight: () => move(1),
  ArrowLeft: () => move(-1),
  "]": () => showStep(shown.block + 1, 0),
  "[": () => showStep(shown.block - 1, 0),
  Home: () => showStep(shown.block, 0),
  End: () => showStep(shown.block, shown.blocks[shown.block].steps.length - 1),
};

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
});
picker("function").addEventListener("change", () => showFunction(picker("function").selectedIndex));
picker("block").addEventListener("change", () => showStep(picker("block").selectedIndex, 0));

document.title = `${data.file} in seldag`;
element("file").textContent = data.file;
data.functions.forEach((trace) => picker("function").add(new Option(trace.name)));
const [startFunction, startBlock, startStep] = location.hash.slice(1).split("/").map(Number);
showFunction(startFunction in data.functions ? startFunction : 0);
showStep(startBlock, startStep);
