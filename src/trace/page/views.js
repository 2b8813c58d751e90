// What each pane shows at a place. A view fills every pane, so nothing of the last answer stays to pass for this one.

/**
 * @typedef {object} View
 * @property {Model} model
 * @property {string} title
 * @property {HTMLElement[]} detail
 * @property {Block} block whose steps are listed
 * @property {boolean} [isWholeBlock] its lines get only a mark in the margin
 * @property {Step} [step] the DAG is drawn as it was after this step, and stepping goes on from it
 * @property {Step[]} [steps] lit
 * @property {number[]} [nodes] lit
 * @property {number[]} [lines] lit; the pane scrolls to the first
 * @property {number[]} [code] lit; the pane scrolls to the first
 */

/** The later lines of a `switch`, an `invoke` or a `landingpad`. */
const CONTINUATION = /^\s*(i\d+ [^,]*, label |\]|to label |cleanup\s*([,;]|$)|catch |filter )/;

/** @param {Place} place @returns {View} */
function viewOf(place) {
  const trace = data.functions.find((trace) => trace.name === place.function);
  const model = modelOf(trace ?? data.functions[0]);
  const detail = [paragraph("It may belong to a page that was made from another file, or with other flags.")];
  return (
    (trace && viewIn(model, place)) ?? { model, title: "Nothing is at this address", detail, block: model.blocks[0] }
  );
}

/** @param {Model} model @param {Place} place @returns {View | undefined} */
function viewIn(model, { block = 0, line, code, step, node }) {
  if (line !== undefined) return textOfLine(model, line) === undefined ? undefined : lineView(model, line);
  if (code !== undefined) return model.code[code] && codeView(model, code);
  if (step === undefined) return model.blocks[block] && blockView(model, model.blocks[block]);
  return (
    model.steps[step] &&
    (node === undefined ? stepView(model, model.steps[step]) : nodeView(model, model.steps[step], node))
  );
}

/** @param {Model} model @param {Step} step @returns {View} */
function stepView(model, step) {
  const [block, lines, nodes] = [step.owner, linesOf(step), nodesOf(step)];
  const code = codeOfSteps(model, isRewrite(step) ? selectionsOf(block, nodes) : [step]);
  const links = [...lineLinks(model, lines), ...codeLinks(model, "In the assembly", code)];
  const facts = html(
    "div",
    { class: "facts" },
    ...links,
    ...linkRow("Find the uses of", namesOf(step).map(usesButton)),
  );
  const detail = [...account(step), facts, ...ruleText(step)];
  return { model, title: titleOf(step), detail, block, step, steps: [step], nodes, lines, code };
}

/**
 * @param {Step[]} steps the history of a line or an instruction
 * @returns {Pick<View, "step" | "steps" | "nodes">} the DAG that shows it best, if it has been in one
 */
function dagFor(steps) {
  const step = steps.find((step) => step.event === "select") ?? steps.findLast(isRewrite) ?? steps.at(-1);
  const alike = step?.event === "select" ? steps.filter((it) => it.event === "select" && it.owner === step.owner) : [];
  return { step, steps, nodes: [...(step ? [step] : []), ...alike].flatMap(nodesOf) };
}

/** @param {Model} model @param {number} row @returns {View} */
function codeView(model, row) {
  const { text, line, lines, steps: ids, what, number } = model.code[row];
  const [title, home] = [spellCode(text), model.blockAt.get(number)];
  const isItsLabel = text.endsWith(":") && firstOfBlock(model, number) === row;
  if (ids.length === 0) return home && isItsLabel ? blockView(model, home) : dataView(model, row);
  const steps = ids.flatMap((id) => model.stepWithId.get(id) ?? []).sort((a, b) => a.index - b.index);
  const shown = dagFor(steps);
  const facts = [...lineLinks(model, lines), ...linkRow("Block", home ? [blockLink(model, home)] : [])];
  const detail = [
    html("div", { class: "facts" }, html("p", { id: "what" }, what ?? ""), ...facts),
    ...cards(model, steps),
  ];
  const block = shown.step?.owner ?? model.passes;
  return { model, title, detail, block, ...shown, lines: realLines([line, ...lines]), code: [row] };
}

/**
 * A row of assembly that is neither an instruction nor a block's label.
 * @param {Model} model @param {number} row @returns {View}
 */
function dataView(model, row) {
  const { text, number } = model.code[row];
  const label = (isDirective(model.code[row]) ? (model.code[row - 1]?.text ?? "") : text).match(/^(.*):$/)?.[1];
  const users = [...model.code.keys()].filter(
    (other) =>
      model.code[other].steps.length > 0 && label && model.code[other].text.split(/[\s,()[\]+:-]/).includes(label),
  );
  const kind = isDirective(model.code[row])
    ? "Data or a directive, not an instruction."
    : "A label that begins no block.";
  const detail = [paragraph(kind), ...codeLinks(model, `${label} is used by`, users)];
  const lines = realLines(users.flatMap((user) => model.code[user].lines));
  return {
    model,
    title: spellCode(text),
    detail,
    block: model.blockAt.get(number) ?? model.passes,
    lines,
    code: [row, ...users],
  };
}

/** @param {string} text a line of IR that no instruction has come of @param {Step[]} steps */
function whyNoCode(text, steps) {
  if (steps.length === 0) return "No step is about this line.";
  if (/^\s*br label/.test(text)) return "It has no jump of its own. The order of the blocks decides whether one is needed.";
  return "It has no instruction in the assembly.";
}

/** @param {Model} model @param {number} clicked @returns {View} */
function lineView(model, clicked) {
  /** @param {number} line */
  const continues = (line) => CONTINUATION.test(textOfLine(model, line) ?? "") && !model.stepsOfLine.has(line);
  let line = clicked;
  while (continues(line)) line--;
  const [text, steps, reason] = [textOfLine(model, line), model.stepsOfLine.get(line) ?? [], model.unused.get(line)];
  const [code, lines] = [model.codeOfLine.get(line) ?? [], realLines([clicked, line])];
  // Lowering can split a block of the IR. Its first part has the earliest steps.
  const parts = model.blocks.filter((block) => block.lines.includes(line));
  const within = parts.sort((a, b) => a.steps[0].index - b.steps[0].index).at(0);
  const heads = LABEL.test(text) || line === model.trace.firstLine;
  if (within && heads && steps.length === 0 && !reason) return blockView(model, within);

  /** @param {number} row */
  const wasSelected = (row) => model.code[row].steps.some((id) => model.stepWithId.get(id)?.event === "select");
  const { own = [], added = [] } = Object.groupBy(code, (row) => (wasSelected(row) ? "own" : "added"));
  const isShared = own.some((row) => model.code[row].lines.length > 1);
  const outcome = [
    ...codeLinks(model, isShared ? "It became part of" : "It became", own),
    ...codeLinks(model, "The passes made for it", added),
  ];
  if (code.length === 0) outcome.push(paragraph(reason ? sentence(reason) : whyNoCode(text, steps)));
  const shown = dagFor(steps);
  const block = shown.step?.owner ?? within ?? model.passes;
  return {
    model,
    title: `Line ${line}: ${text.trim()}`,
    detail: [...outcome, ...cards(model, steps)],
    block,
    ...shown,
    lines,
    code: own.length > 0 ? [own[0], ...added, ...own] : added,
  };
}

/** @param {Model} model @param {Step} step @param {number} id @returns {View | undefined} */
function nodeView(model, step, id) {
  const [block, { dag, gone }] = [step.owner, replay(step)];
  const node = dag.get(id);
  if (!node) return undefined;
  /** @param {number} other */
  const nodeLink = (other) => link(model, { step: step.index, node: other }, `t${other}`);
  const users = [...dag.values()].filter((user) => inputsOf(user).includes(id) && !gone.includes(user.id));
  /** @param {Step} it */
  const touches = (it) =>
    nodesOf(it).includes(id) || (isRewrite(it) && (it.before.id === id || it.removed.includes(id)));
  const [steps, lines, selections] = [block.steps.filter(touches), realLines([node.line]), selectionsOf(block, [id])];
  const code = codeOfSteps(model, selections);
  const facts = [
    ...linkRow(gone.includes(id) ? "Removed by" : "In the DAG after", [
      link(model, { step: step.index }, titleOf(step)),
    ]),
    // All the block's reads of a register share one node.
    ...lineLinks(model, lines, node.text.includes("= CopyFromReg") ? "First read on line" : undefined),
    ...linkRow("Inputs", [...new Set(inputsOf(node))].filter((input) => dag.has(input)).map(nodeLink)),
    ...linkRow(
      "Users",
      users.map((user) => nodeLink(user.id)),
    ),
    ...codeLinks(model, "In the assembly", code),
  ];
  const register = spellDag(node.text).match(/Reg<(vreg\d+)>/)?.[1];
  const meaning = register
    ? [
        paragraph(
          "The virtual register ",
          usesButton(register),
          " carries a value into or out of the block. Its number is not that of an IR value.",
        ),
      ]
    : [];
  const detail = [html("div", { class: "facts" }, ...facts), ...meaning, ...cards(model, steps)];
  const [title, lit] = [`Node ${spellDag(node.text)}`, realLines([node.line, ...selections.flatMap(linesOf)])];
  return { model, title, detail, block, step, steps, nodes: [id], lines: lit, code };
}

/** @param {Model} model @param {Block} block @returns {View} */
function blockView(model, block) {
  if (block === model.passes) {
    const passes = [...Map.groupBy(block.steps, (step) => (step.event === "note" ? step.pass : ""))];
    const links = passes.map(([pass, steps]) => link(model, { step: steps[0].index }, `${pass} (${steps.length})`));
    const detail = [
      paragraph("After selection, passes rewrite the machine code of the whole function."),
      ...linkRow("Steps by pass", links),
    ];
    return { model, title: block.name, detail, block };
  }
  const { home, hosts } = block;
  const code = codeOfBlock(model, block);
  const guests = model.blocks.filter((other) => home && other.hosts.includes(home));
  const hostLinks = hosts.flatMap((host) => model.blockAt.get(host.number) ?? []).map((host) => blockLink(model, host));
  const figures = home
    ? `It is block ${model.layout.indexOf(home) + 1} of ${model.layout.length} in the assembly, and has ` +
      `${counted(sizeOf(model, home), "instruction")}. Estimated runs for each call: ${spellFrequency(home.frequency)}.`
    : "It has no block of its own in the assembly.";
  const detail = [
    paragraph(figures),
    ...(block.steps.length > 0 ? [] : [paragraph("It was made without a DAG, and is no block of the IR.")]),
    ...linkRow(
      "It holds code from",
      guests.map((guest) => blockLink(model, guest)),
    ),
    ...linkRow(home ? "Some of its code is in" : "Its code is in", hostLinks),
  ];
  const inside = block.steps.length > 0 ? block.steps.flatMap(linesOf) : code.flatMap((row) => model.code[row].lines);
  const lines = block.lines.length > 0 ? block.lines : realLines(inside);
  return {
    model,
    title: `Block ${block.name}`,
    isWholeBlock: true,
    detail,
    block,
    step: block.steps[0],
    steps: block.steps.slice(0, 1),
    lines,
    code,
  };
}
