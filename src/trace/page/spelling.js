// How the page writes things. Constants are signed and decimal, as in the IR, and `%` is left to the IR's values.

/** @param {string} text of a node, or a term of nodes */
const spellDag = (text) =>
  text
    .replace(/\bConstant(?::\w+)?<(-?\d+)>|\bGlobalAddress:\w+<(@[^>]*)>/g, "$1$2")
    .replace(/\b(Copy(?:To|From)Reg)<%(\d+)>/g, "$1<vreg$2>");

/** @param {string} text of a machine instruction, where a quoted string is the user's inline assembly */
const spellMachine = (text) =>
  text.replace(/"(?:\\.|[^"\\])*"|(?<=^|[ =&~[])%(\d+)\b/g, (whole, number) => (number ? `vreg${number}` : whole));

/** @param {string} text a line of assembly */
const spellCode = (text) => text.trim().replaceAll("\t", " ");

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string[]} items @returns {string} `a, b and c` */
const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** @param {string} mask @returns {string} `bits 0–7 and 31` */
function spellBits(mask) {
  const bits = [...BigInt(mask).toString(2)].reverse().join("");
  const runs = [...bits.matchAll(/1+/g)].map(({ 0: { length }, index }) =>
    length === 1 ? `${index}` : `${index}–${index + length - 1}`,
  );
  return runs.length === 0 ? "no bits" : `${/1.*1/.test(bits) ? "bits" : "bit"} ${listed(runs)}`;
}

/** @param {number} frequency */
const spellFrequency = (frequency) => String(Number(frequency.toPrecision(2)));

/** @param {string} words */
const sentence = (words) => words.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()).replace(/\.?$/, ".");

/** @param {StepEvent} step @returns {string} what it did, as `before => after` */
function summaryOf(step) {
  /** @param {string[]} instructions */
  const code = (instructions) => instructions.map(spellMachine).join("; ") || "no code";
  switch (step.event) {
    case "dag":
      return `${counted(step.nodes.length, "node")}, not counting constants and addresses`;
    case "declined":
      return `The target declines ${step.guard}`;
    case "select":
      return `${spellDag(step.summary)} => ${code(step.instructions)}`;
    case "note":
      return step.before.length + step.after.length > 0 ? `${code(step.before)} => ${code(step.after)}` : "";
    default:
      return spellDag(step.summary);
  }
}
