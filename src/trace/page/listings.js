// Fills the menus and the lists of IR, steps and assembly, and lights in them what a view is about.

/**
 * What the lists hold now. `codeRows` has the place of each line of assembly in its list.
 * @type {{model?: Model, steps: Step[], codeRows: number[]}}
 */
const listing = { steps: [], codeRows: [] };

/** @param {Model} model @param {Layout} home */
const figuresOf = (model, home) => `${counted(sizeOf(model, home), "instruction")}, ×${spellFrequency(home.frequency)}`;

/** @param {Model} model @param {Block} block */
function menuEntry(model, block) {
  const { name, home, hosts, steps } = block;
  if (home) return `${model.layout.indexOf(home) + 1}. ${name}: ${figuresOf(model, home)}`;
  if (block === model.passes) return `${name}: ${counted(steps.length, "step")}`;
  return hosts.length > 0 ? `↳ ${name}: merged` : `${name}: no code`;
}

/** @param {Model} model */
function listFunction(model) {
  const { source, firstLine } = model.trace;
  picker("function").selectedIndex = data.functions.indexOf(model.trace);
  picker("block").replaceChildren();
  model.blocks.forEach((block) => picker("block").add(new Option(menuEntry(model, block))));
  element("source").style.setProperty("--label", `${String(firstLine + source.length).length + 1}ch`);
  fillList(
    "source",
    source.map((text, at) => ({
      place: placeIn(model, { line: firstLine + at }),
      label: String(firstLine + at),
      text,
    })),
  );

  /** @type {Row[]} */
  const rows = [];
  listing.codeRows = model.code.map(({ text, what, number }, code) => {
    const place = placeIn(model, { code });
    const block = firstOfBlock(model, number) === code ? model.blockAt.get(number) : undefined;
    const heading = block?.home && { kind: "heading", aside: `${block.name}: ${figuresOf(model, block.home)}` };
    // A block that is only fallen into has no label, and gets a row for its heading.
    if (heading && !text.endsWith(":"))
      rows.push({ place: placeIn(model, { block: block.index }), text: "", ...heading });
    return (
      rows.push({
        place,
        text: text.replace(/^\t/, "  "),
        tip: what || undefined,
        ...(text.endsWith(":") && heading),
      }) - 1
    );
  });
  fillList("code", rows);
}

/** @param {Step} step @param {View} view @returns {boolean} whether it is in the list of steps, and stepping stops at it */
const isListed = (step, view) =>
  step.event !== "note" || !step.routine || field("routine").checked || !!view.steps?.includes(step);

/** @param {View} view */
function listSteps(view) {
  const steps = view.block.steps.filter((step) => isListed(step, view));
  element("routine-choice").hidden = view.block !== view.model.passes;
  if (steps.length === listing.steps.length && steps.every((step, at) => step === listing.steps[at])) return;
  const [list, kinds] = [element("steps"), new Set(steps.map(kindOf))];
  const hadFocus = list.contains(document.activeElement);
  listing.steps = steps;
  list.style.setProperty("--label", `${Math.max(8, ...[...kinds].map((kind) => kind.length)) + 1}ch`);
  fillList(
    "steps",
    steps.map((step) => {
      const [line] = linesOf(step);
      return {
        place: placeIn(view.model, { step: step.index }),
        label: kindOf(step),
        text: nameOf(step),
        aside: line ? `line ${line}` : undefined,
      };
    }),
  );
  if (hadFocus && list.firstElementChild) makeTabStop(list, list.firstElementChild, true);
}

/** @param {View} view @param {Place} place */
function showListings(view, place) {
  const { model, block, lines = [], code = [] } = view;
  if (model !== listing.model) listFunction(model);
  listing.model = model;
  picker("block").selectedIndex = block.index;
  listSteps(view);
  document.body.classList.toggle("whole-block", !!view.isWholeBlock);

  /** @param {number | undefined} line */
  const lineRow = (line) => (line === undefined ? undefined : line - model.trace.firstLine);
  /** @param {number | undefined} row */
  const codeRow = (row) => (row === undefined ? undefined : listing.codeRows[row]);
  const stepRows = (view.steps ?? []).map((step) => listing.steps.indexOf(step)).filter((at) => at >= 0);
  const [start] = codeOfBlock(model, block);
  light("steps", stepRows, { picked: place.step !== undefined && place.node === undefined ? stepRows[0] : undefined });
  light(
    "source",
    lines.flatMap((line) => lineRow(line) ?? []),
    { picked: lineRow(place.line), otherwise: lineRow(block.lines[0]) },
  );
  light(
    "code",
    code.flatMap((row) => codeRow(row) ?? []),
    { picked: codeRow(place.code), otherwise: codeRow(start) },
  );
}
