// The data of the page: the objects of the JSON trace, and a few that only the page gets.

/**
 * @typedef {{id: number, text: string, operands: number[], chain: number | null, line: number}} DagNode
 * @typedef {[start: number, end: number]} Span
 * @typedef {{name: string, place: string | null}} Rule
 * @typedef {Rule & {case: Span | null}} Citation a rule, and the range in its text of the case that fired
 *
 * @typedef {{event: "block", block: string, number: number}} BlockEvent
 * @typedef {{event: "dag", title: string, nodes: DagNode[]}} Stage
 * @typedef {{event: "combine" | "legalize", id: number, rule: Rule, case: Span | null, number: number | null,
 *   demanded: string | null, before: DagNode, after: DagNode, made: DagNode[], changed: DagNode[], removed: number[],
 *   summary: string, lines: number[]}} Rewrite
 * @typedef {{event: "declined", rule: Rule, node: DagNode, guard: string}} Declined
 * @typedef {{event: "select", id: number, rule: Rule, case: Span | null, fragments: Citation[], node: DagNode,
 *   folded: number[], summary: string, instructions: string[], lines: number[]}} Choice
 * @typedef {{event: "note", id: number, pass: string, name: string, line: number, lines: number[], before: string[],
 *   after: string[], reason: string | null, refusal: string | null, routine: boolean}} Note
 * @typedef {{event: "code", text: string, line: number, lines: number[], steps: number[], what: string | null,
 *   number: number}} Code
 * @typedef {{event: "layout", number: number, frequency: number, sources: number[]}} Layout
 * @typedef {{event: "unused", line: number, reason: string}} Unused
 *
 * @typedef {Stage | Rewrite | Declined | Choice | Note} StepEvent
 * @typedef {BlockEvent | StepEvent | Code | Layout | Unused} TraceEvent
 * @typedef {{name: string, firstLine: number, source: string[], events: TraceEvent[]}} Trace
 */

/** @type {{file: string, functions: Trace[], rules: Record<string, string>}} */
const data = JSON.parse(element("data").textContent ?? "");

/** @param {DagNode} node */
const inputsOf = (node) => (node.chain === null ? node.operands : [node.chain, ...node.operands]);

/** @param {StepEvent} step @returns {step is Rewrite} */
const isRewrite = (step) => step.event === "combine" || step.event === "legalize";

/** @param {StepEvent} step */
const nameOf = (step) => (step.event === "dag" ? step.title : step.event === "note" ? step.name : step.rule.name);

/** @param {StepEvent} step @returns {string} the word that stands before its name in a list */
function kindOf(step) {
  if (step.event === "note") return step.refusal ? "refused" : step.pass;
  return step.event === "dag" ? "DAG" : step.event;
}

/** @param {StepEvent} step @returns {Citation[]} its rule, then those of its pattern's fragments */
function citationsOf(step) {
  if (!("rule" in step)) return [];
  return [{ ...step.rule, case: "case" in step ? step.case : null }, ...("fragments" in step ? step.fragments : [])];
}

/** @param {StepEvent} step @returns {string[]} the rules or the rewrite that it is a use of */
const namesOf = (step) =>
  step.event === "note" ? [step.name] : [...new Set(citationsOf(step).map((rule) => rule.name))];

/** @param {number[]} lines @returns {number[]} each once, and without the 0 that stands for none */
const realLines = (lines) => [...new Set(lines)].filter((line) => line > 0);

/** @param {StepEvent} step @returns {number[]} its lines of IR, the chief one first */
function linesOf(step) {
  if (step.event === "dag") return [];
  if (step.event === "declined") return realLines([step.node.line]);
  return realLines([
    step.event === "note" ? step.line : isRewrite(step) ? step.before.line : step.node.line,
    ...step.lines,
  ]);
}

/** @param {StepEvent} step @returns {number[]} the nodes that it made, selected or left alone */
function nodesOf(step) {
  if (isRewrite(step)) return [step.after, ...step.made].map((node) => node.id);
  if (step.event === "select") return [step.node.id, ...step.folded];
  return step.event === "declined" ? [step.node.id] : [];
}
