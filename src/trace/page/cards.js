// The pieces of an explanation: what a step did, by which rule, and links to whatever it touched.

/** A longer list of links or of steps is cut short. */
const MOST_CITED = 40;

/** @param {...Content} content */
const paragraph = (...content) => html("p", {}, ...content);

/** @param {string} lead @param {Content[]} links @returns {HTMLElement[]} nothing if there is no link */
function linkRow(lead, links) {
  const rest = links.length > MOST_CITED ? [`and ${links.length - MOST_CITED} more`] : [];
  return links.length ? [html("p", { class: "links" }, `${lead} `, ...links.slice(0, MOST_CITED), ...rest)] : [];
}

/** @param {Model} model @param {number[]} lines */
const lineLinks = (model, lines, lead = lines.length === 1 ? "IR line" : "IR lines") =>
  linkRow(
    lead,
    lines.toSorted((a, b) => a - b).map((line) => link(model, { line }, String(line))),
  );

/** @param {Model} model @param {string} lead @param {number[]} rows */
const codeLinks = (model, lead, rows) =>
  linkRow(
    lead,
    rows.map((code) => link(model, { code }, spellCode(model.code[code].text))),
  );

/** @param {Model} model @param {Block} block */
const blockLink = (model, block) => link(model, { block: block.index }, block.name);

/** @param {Rule} rule */
const citation = (rule) => `${rule.name} (${rule.place ?? "built in"})`;

/** @param {Step} step */
function titleOf(step) {
  if (step.event === "dag") return `${step.title} selection DAG`;
  if (step.event === "note") return `${step.name}${step.refusal ? " refused" : ""} (pass ${step.pass})`;
  return `${isRewrite(step) && step.number ? `Rewrite ${step.number}: ` : ""}${citation(step.rule)}`;
}

/** @param {string} name */
const usesButton = (name) => html("button", { "data-search": name }, name);

/** @param {Note} note @returns {HTMLElement[]} its reason, and its instructions as a diff */
function accountOfNote({ refusal, reason, before, after }) {
  const why = refusal ? `Not done: ${refusal}` : reason;
  /** @type {(kind: string, text: string) => HTMLElement} */
  const row = (kind, text) => html("pre", { class: kind }, spellMachine(text));
  const added = [...after];
  const old = before.map((text) => {
    const at = added.indexOf(text);
    if (at >= 0) added.splice(at, 1);
    return row(at >= 0 ? "kept" : "before", text);
  });
  return [...(why ? [paragraph(sentence(why))] : []), ...old, ...added.map((text) => row("after", text))];
}

/** @param {Step} step @returns {HTMLElement[]} what it did, and why */
function account(step) {
  if (step.event === "note") return accountOfNote(step);
  const summary = html("pre", { class: "summary" }, summaryOf(step));
  if (!isRewrite(step) || !step.demanded) return [summary];
  const bits = spellBits(step.demanded);
  return [summary, paragraph(`The users of t${step.before.id} demand ${bits}, so the other bits may change.`)];
}

/** @param {Step} step @returns {HTMLElement[]} the text of its rules, with the case that fired marked */
function ruleText(step) {
  const cited = citationsOf(step).filter((rule) => rule.place);
  const texts = cited.flatMap((rule, at) => {
    const [text, [start, end]] = [data.rules[rule.name], rule.case ?? [0, 0]];
    const fired = end > start ? [html("mark", { title: "The case that fired" }, text.slice(start, end))] : [];
    return [at > 0 ? `\n\n# ${rule.place}\n` : "", text.slice(0, start), ...fired, text.slice(end)];
  });
  return cited.length > 0 ? [html("pre", { id: "rule" }, ...texts)] : [];
}

/** @param {Step} step @returns {HTMLElement[]} the case of its rule that fired, on one line */
function firedCase(step) {
  const [rule] = citationsOf(step);
  const text = rule?.case && data.rules[rule.name].slice(...rule.case).replace(/\n\s*/g, "  ");
  return text ? [html("pre", { class: "case", title: "The case that fired" }, text)] : [];
}

/** @param {Model} model @param {Step[]} steps @returns {HTMLElement[]} a card for each step */
function cards(model, steps) {
  /** @param {Step} step */
  const card = (step) => {
    const lines = linesOf(step).toSorted((a, b) => a - b);
    const where = lines.length ? ` line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}` : "";
    const heading = html("h3", {}, link(model, { step: step.index }, titleOf(step)), html("span", {}, where));
    return html("article", {}, heading, ...account(step), ...firedCase(step));
  };
  const rest = steps.slice(MOST_CITED).map((step) => link(model, { step: step.index }, nameOf(step)));
  return [...steps.slice(0, MOST_CITED).map(card), ...linkRow("Later steps", rest)];
}
