// Draws the DAG of a view.

/** A larger DAG is cut down to the nodes around those of interest: the first number, or on request the second. */
const [MOST_DRAWN, MOST_ON_REQUEST] = [48, 300];
const [LONGEST_LABEL, CHARACTER_WIDTH] = [36, 7.3];

/** What is drawn now. A click on a node that leaves this the same does not move the picture. */
let drawn = "";

/**
 * @param {Dag} dag
 * @param {number[]} centre
 * @param {number} most
 * @returns {DagNode[]} the nodes nearest to `centre`
 */
function neighbourhood(dag, centre, most) {
  const nodes = [...dag.values()];
  if (nodes.length <= most) return nodes;
  const users = indexBy(nodes, inputsOf);
  const near = new Set(centre.flatMap((id) => dag.get(id) ?? []).slice(0, most));
  for (const node of near) {
    const inputs = inputsOf(node).flatMap((id) => dag.get(id) ?? []);
    for (const other of [...inputs, ...(users.get(node.id) ?? [])]) if (near.size < most) near.add(other);
  }
  nodes.forEach((node) => near.size < most && near.add(node));
  return nodes.filter((node) => near.has(node));
}

/** @param {DagNode} node @returns {string[]} its number and type, then its operation */
function labelOf(node) {
  const split = node.text.indexOf(" = ");
  const operation = spellDag(node.text.slice(split + 3));
  const cut = operation.length > LONGEST_LABEL ? `${operation.slice(0, LONGEST_LABEL - 1)}…` : operation;
  return [node.text.slice(0, split), cut];
}

/** @param {DagNode} node */
const widthOf = (node) => CHARACTER_WIDTH * Math.max(...labelOf(node).map((line) => line.length)) + 16;

/** @param {Model} model @param {Step} step @param {DagNode[]} nodes @param {number[]} gone */
function draw(model, step, nodes, gone) {
  const pair = isRewrite(step) ? [step.before.id, step.after.id] : [];
  const { boxes, edges, left, width, height } = layOut(nodes, widthOf, gone, pair);
  const paths = edges.map(({ from, to, isChain, path }) => {
    const kind = `${isChain ? "chain" : "value"}${gone.includes(to) ? " gone" : ""}`;
    return svg("path", { d: path, class: kind, "data-from": from, "data-to": to });
  });
  const groups = boxes.map(({ node, x, top, width }) => {
    const [name, operation] = labelOf(node);
    const group = svg(
      "g",
      {
        transform: `translate(${x} ${top})`,
        "data-id": node.id,
        ...option(placeIn(model, { step: step.index, node: node.id })),
      },
      svg("title", {}, spellDag(node.text)),
      svg("rect", { x: -width / 2, width, height: BOX_HEIGHT, rx: 5 }),
      svg("text", { y: 15, class: "name" }, name),
      svg("text", { y: 31 }, operation),
    );
    group.classList.toggle("effect", /[ ,]ch$/.test(name));
    group.classList.toggle("gone", gone.includes(node.id));
    return group;
  });
  element("graph").replaceChildren(...paths, ...groups);
  element("graph").setAttribute("viewBox", `${left} 0 ${width} ${height}`);
  sizeGraph(width, height);
}

/** @param {View} view @param {number} [picked] the node that the view is about */
function showGraph({ model, step, nodes: wanted = [] }, picked) {
  const graph = element("graph");
  const { dag, gone } = step && step.event !== "note" ? replay(step) : { dag: new Map(), gone: [] };
  element("canvas").classList.toggle("empty", dag.size === 0);
  element("no-dag").textContent =
    step?.event === "note"
      ? "The machine passes come after selection, and have no DAG."
      : "There is no DAG to show for this.";
  // A constant is no node of the picture, so what changes when a rewrite makes one is its users.
  const isConstant = step && isRewrite(step) && !wanted.some((id) => dag.has(id));
  const lit = isConstant ? step.changed.map((node) => node.id) : wanted;
  const nodes = neighbourhood(dag, [...lit, ...gone], field("more").checked ? MOST_ON_REQUEST : MOST_DRAWN);
  element("extent").hidden = dag.size <= MOST_DRAWN;
  element("count").textContent = `${nodes.length} of ${dag.size} nodes`;

  const picture = JSON.stringify([model.trace.name, step?.index, nodes.map((node) => node.id)]);
  const isNew = picture !== drawn;
  drawn = picture;
  const hadFocus = graph.contains(document.activeElement);
  if (!step || nodes.length === 0) return graph.replaceChildren();
  if (isNew) draw(model, step, nodes, gone);

  const groups = [...graph.querySelectorAll("g")];
  groups.forEach((group) => mark(group, lit.includes(Number(group.dataset.id)), Number(group.dataset.id) === picked));
  for (const path of graph.querySelectorAll("path")) {
    path.classList.toggle("near", [path.dataset.from, path.dataset.to].includes(String(picked)));
  }
  const chief =
    groups.find((group) => Number(group.dataset.id) === lit[0]) ?? graph.querySelector(".lit, g.gone") ?? groups[0];
  makeTabStop(graph, chief, hadFocus);
  const where = isNew ? "center" : "nearest";
  chief.scrollIntoView({ block: where, inline: where });
}
