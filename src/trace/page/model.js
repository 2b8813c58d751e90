// The events of one function, indexed so that each line, instruction, block and step leads to the others.

/**
 * @typedef {StepEvent & {index: number, owner: Block}} Step
 *
 * @typedef {object} Block An entry of the block menu: a DAG's block, a block that a pass made, or the machine passes.
 * @property {number} index
 * @property {string} name
 * @property {Step[]} steps
 * @property {number[]} lines
 * @property {Layout} [home] its own block in the assembly
 * @property {Layout[]} hosts the other blocks of the assembly that hold some of its code
 *
 * @typedef {object} Model
 * @property {Trace} trace
 * @property {Step[]} steps
 * @property {Block[]} blocks in the order of the assembly
 * @property {Block} passes the last of the blocks, whose steps are those of the machine passes
 * @property {Layout[]} layout
 * @property {Map<number, Block>} blockAt by the number of its home
 * @property {Code[]} code
 * @property {Map<number, Step>} stepWithId
 * @property {Map<number, Step[]>} stepsOfLine
 * @property {Map<number, number[]>} codeOfLine
 * @property {Map<number, number[]>} codeOfStep by the step's id
 * @property {Map<number, number[]>} codeOfHome by the number of a block of the assembly
 * @property {Map<number, string>} unused why a line has no step
 *
 * @typedef {Map<number, DagNode>} Dag
 */

const LABEL = /^\s*("[^"]*"|[-\w$.]+):/;

/** @type {Map<Trace, Model>} */
const models = new Map();

/** @param {Trace} trace */
function modelOf(trace) {
  const model = models.get(trace) ?? buildModel(trace);
  models.set(trace, model);
  return model;
}

/**
 * @template K, T
 * @param {T[]} items
 * @param {(item: T) => K[]} keysOf
 * @returns {Map<K, T[]>}
 */
function indexBy(items, keysOf) {
  const index = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) (index.get(key) ?? index.set(key, []).get(key)).push(item);
  }
  return index;
}

/** @param {Trace} trace @returns {Model} */
function buildModel(trace) {
  const code = trace.events.filter((event) => event.event === "code");
  const layout = trace.events.filter((event) => event.event === "layout");
  const homes = new Map(layout.map((home) => [home.number, home]));
  const hostsOf = indexBy(layout, (home) => home.sources.filter((source) => source !== home.number));
  const linesOfLabel = labelledLines(trace);
  /** @type {Block} */
  const passes = { index: 0, name: "Machine passes", steps: [], lines: [], hosts: [] };
  /** @type {Block[]} */
  const selected = [];
  /** @type {Step[]} */
  const steps = [];
  for (const event of trace.events) {
    if (event.event === "block") {
      const { block, number } = event;
      // Branches name a block by its number.
      const name = block === `bb${number}` ? block : `%${block} (bb${number})`;
      const lines = linesOfLabel.get(selected.length === 0 ? null : block.replaceAll('"', "")) ?? [];
      selected.push({ index: 0, name, steps: [], lines, home: homes.get(number), hosts: hostsOf.get(number) ?? [] });
    } else if (event.event !== "code" && event.event !== "layout" && event.event !== "unused") {
      const owner = event.event === "note" ? passes : selected[selected.length - 1];
      steps.push({ ...event, index: steps.length, owner });
      owner.steps.push(steps[steps.length - 1]);
    }
  }

  const blockAt = new Map(selected.flatMap((block) => (block.home ? [[block.home.number, block]] : [])));
  for (const home of layout.filter((home) => !blockAt.has(home.number))) {
    blockAt.set(home.number, { index: 0, name: `bb${home.number}`, steps: [], lines: [], home, hosts: [] });
  }
  const guests = indexBy(selected, (block) => (block.home ? [] : [block.hosts.at(0)]));
  const placed = layout.flatMap((home) => [blockAt.get(home.number) ?? [], guests.get(home) ?? []].flat());
  const blocks = [...placed, ...(guests.get(undefined) ?? []), passes];
  blocks.forEach((block, index) => (block.index = index));

  const rows = [...code.keys()];
  return {
    trace,
    steps,
    blocks,
    passes,
    layout,
    blockAt,
    code,
    stepWithId: new Map(steps.flatMap((step) => ("id" in step ? [[step.id, step]] : []))),
    stepsOfLine: indexBy(steps, linesOf),
    codeOfLine: indexBy(rows, (row) => code[row].lines),
    codeOfStep: indexBy(rows, (row) => code[row].steps),
    codeOfHome: indexBy(rows, (row) => [code[row].number]),
    unused: new Map(trace.events.flatMap((event) => (event.event === "unused" ? [[event.line, event.reason]] : []))),
  };
}

/** @param {Trace} trace @returns {Map<string | null, number[]>} the lines under each label; `null` is the entry */
function labelledLines({ source, firstLine }) {
  /** @type {number[]} */
  let lines = [];
  /** @type {Map<string | null, number[]>} */
  const blocks = new Map([[null, lines]]);
  let hasBegun = false;
  source.forEach((text, at) => {
    const label = LABEL.exec(text)?.[1].replaceAll('"', "");
    if (label !== undefined) blocks.set(label, hasBegun ? (lines = []) : lines);
    if (/^\s*([;{}]|$)/.test(text)) return;
    hasBegun = at > 0;
    lines.push(firstLine + at);
  });
  return blocks;
}

/** @param {Model} model @param {number} line */
const textOfLine = ({ trace }, line) => trace.source[line - trace.firstLine];

/** @param {Code} code */
const isDirective = ({ text, steps }) => steps.length === 0 && !text.endsWith(":");

/** @param {Model} model @param {number} number @returns the row of that block's label or first instruction */
const firstOfBlock = (model, number) => model.codeOfHome.get(number)?.find((row) => !isDirective(model.code[row]));

/** @param {Model} model @param {Layout} home @returns {number} its instructions, as they are printed */
const sizeOf = (model, home) =>
  (model.codeOfHome.get(home.number) ?? []).filter((row) => model.code[row].steps.length > 0).length;

/** @param {Model} model @param {Step[]} steps @returns {number[]} the rows of assembly that they have shaped */
const codeOfSteps = (model, steps) =>
  [...new Set(steps.flatMap((step) => ("id" in step && model.codeOfStep.get(step.id)) || []))].sort((a, b) => a - b);

/** @param {Model} model @param {Block} block @returns {number[]} its rows of assembly, wherever they have gone */
const codeOfBlock = (model, { home, steps }) =>
  home ? (model.codeOfHome.get(home.number) ?? []) : codeOfSteps(model, steps);

/** @param {Block} block @param {number[]} nodes @returns {Step[]} the selections that do the work of `nodes` */
const selectionsOf = (block, nodes) =>
  block.steps.filter((step) => step.event === "select" && nodesOf(step).some((id) => nodes.includes(id)));

/**
 * @param {Step} last
 * @returns {{dag: Dag, gone: number[]}} the DAG after `last`, together with the nodes that this step removed
 */
function replay(last) {
  const steps = last.owner.steps.filter((step) => step.index <= last.index);
  /** @type {Dag} */
  const dag = new Map();
  /** @type {number[]} */
  let gone = [];
  for (const step of steps.slice(steps.findLastIndex((step) => step.event === "dag"))) {
    gone.forEach((id) => dag.delete(id));
    gone = isRewrite(step) ? step.removed : [];
    const nodes = step.event === "dag" ? step.nodes : isRewrite(step) ? step.changed : [];
    nodes.forEach((node) => dag.set(node.id, node));
  }
  return { dag, gone };
}
