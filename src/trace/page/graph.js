// Draws a DAG in layers, with operands above their users.
"use strict";

/** @typedef {{id: number, text: string, operands: number[], chain: number | null, line: number}} DagNode */
/** @typedef {Map<number, DagNode>} Dag */
/** @typedef {{node: DagNode, label: string[], width: number, layer: number, x: number, users: Box[]}} Box */

/** A larger DAG is cut down to the nodes around those of interest. */
const MOST_DRAWN = 48;
/** A wide graph shrinks this far before it scrolls. */
const SMALLEST_SCALE = 0.75;
const LONGEST_LABEL = 36;
const [CHARACTER_WIDTH, BOX_HEIGHT, LAYER_HEIGHT, GAP] = [7.25, 36, 60, 18];

/** @param {DagNode} node */
const inputsOf = (node) => (node.chain === null ? node.operands : [node.chain, ...node.operands]);

/**
 * @param {Dag} dag
 * @param {number[]} centre
 * @returns {DagNode[]} the nodes nearest to `centre`
 */
function neighbourhood(dag, centre) {
  if (dag.size <= MOST_DRAWN) return [...dag.values()];
  const neighbours = new Map([...dag.values()].map((node) => [node.id, [...inputsOf(node)]]));
  for (const node of dag.values()) inputsOf(node).forEach((input) => neighbours.get(input)?.push(node.id));
  const near = new Set(centre.filter((id) => dag.has(id)).slice(0, MOST_DRAWN));
  if (near.size === 0) near.add([...dag.keys()][0]);
  for (const id of near) {
    for (const other of neighbours.get(id) ?? []) if (near.size < MOST_DRAWN && dag.has(other)) near.add(other);
  }
  return [...dag.values()].filter((node) => near.has(node.id));
}

/**
 * @param {DagNode} node
 * @returns {string[]} its number and type, then its operation
 */
function labelOf(node) {
  const split = node.text.indexOf(" = ");
  const operation = node.text.slice(split + 3).replace(/Constant:\w+<(-?\d+)>|GlobalAddress:\w+<(@[^>]*)>/g, "$1$2");
  const cut = operation.length > LONGEST_LABEL ? `${operation.slice(0, LONGEST_LABEL - 1)}…` : operation;
  return [node.text.slice(0, split), cut];
}

/**
 * Puts each node one layer above its highest user, and as near to the middle of its users as there is room.
 * @param {DagNode[]} nodes
 * @param {number[]} pair a node that has been replaced, and its replacement, which go side by side
 * @returns {Map<number, Box>}
 */
function layOut(nodes, pair) {
  /** @type {Map<number, Box>} */
  const boxes = new Map();
  for (const node of nodes) {
    const label = labelOf(node);
    const width = CHARACTER_WIDTH * Math.max(...label.map((line) => line.length)) + 16;
    boxes.set(node.id, { node, label, width, layer: -1, x: 0, users: [] });
  }
  for (const box of boxes.values()) inputsOf(box.node).forEach((input) => boxes.get(input)?.users.push(box));
  const [before, after] = pair.map((id) => boxes.get(id));
  if (before?.users.length === 0 && after) before.users = after.users.filter((user) => user !== before);

  /** @type {(box: Box) => number} */
  const layerOf = (box) => {
    if (box.layer < 0) {
      box.layer = 0; // A removed node can close a cycle.
      box.layer = Math.max(-1, ...box.users.map(layerOf)) + 1;
    }
    return box.layer;
  };
  const layers = Map.groupBy(boxes.values(), layerOf);
  for (const [, layer] of [...layers].sort(([a], [b]) => a - b)) {
    for (const box of layer) {
      const { id } = (box === before && after ? after : box).node;
      const wishes = box.users.map((user) => user.x + port(user, inputsOf(user.node).indexOf(id)) * 3);
      box.x = wishes.reduce((sum, x) => sum + x, 0) / (wishes.length || 1);
    }
    let [edge, pushed] = [-Infinity, 0];
    for (const box of layer.sort((a, b) => a.x - b.x)) {
      const x = Math.max(box.x, edge + box.width / 2);
      [pushed, box.x, edge] = [pushed + x - box.x, x, x + box.width / 2 + GAP];
    }
    layer.forEach((box) => (box.x -= pushed / layer.length));
  }
  return boxes;
}

/**
 * @param {Box} box
 * @param {number} position
 * @returns {number} how far from the middle of `box` the edge of an input arrives
 */
const port = (box, position) => box.width * ((position + 1) / (inputsOf(box.node).length + 1) - 0.5);

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function addShape(parent, tag, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, String(value)));
  shape.textContent = text;
  return shape;
}

/**
 * @param {Element} svg
 * @param {DagNode[]} nodes
 * @param {{lit: number[], gone: number[], pair: number[], onClick: (node: DagNode) => void}} marks
 */
function drawGraph(svg, nodes, { lit, gone, pair, onClick }) {
  const boxes = layOut(nodes, pair);
  const all = [...boxes.values()];
  const left = Math.min(...all.map((box) => box.x - box.width / 2)) - GAP;
  const width = Math.max(...all.map((box) => box.x + box.width / 2)) + GAP - left;
  const highest = Math.max(...all.map((box) => box.layer));
  const height = highest * LAYER_HEIGHT + BOX_HEIGHT + 2 * GAP;
  /** @param {Box} box */
  const top = (box) => GAP + (highest - box.layer) * LAYER_HEIGHT;
  svg.replaceChildren();
  svg.setAttribute("viewBox", `${left} 0 ${width} ${height}`);
  svg.setAttribute("style", `width: clamp(${width * SMALLEST_SCALE}px, 100%, ${width}px)`);

  for (const box of all) {
    inputsOf(box.node).forEach((id, position) => {
      const input = boxes.get(id);
      if (!input) return;
      const [x, from, to] = [box.x + port(box, position), top(input) + BOX_HEIGHT, top(box)];
      const middle = (from + to) / 2;
      const kind = position === 0 && box.node.chain !== null ? "chain" : "value";
      const d = `M${input.x} ${from} C${input.x} ${middle} ${x} ${middle} ${x} ${to}`;
      addShape(svg, "path", { d, class: gone.includes(box.node.id) ? `${kind} gone` : kind });
    });
  }
  for (const box of all) {
    const { id, text } = box.node;
    const group = addShape(svg, "g", { transform: `translate(${box.x} ${top(box)})`, "data-id": id });
    group.classList.toggle("effect", /[ ,]ch$/.test(box.label[0]));
    group.classList.toggle("lit", lit.includes(id));
    group.classList.toggle("gone", gone.includes(id));
    addShape(group, "title", {}, text);
    addShape(group, "rect", { x: -box.width / 2, width: box.width, height: BOX_HEIGHT });
    addShape(group, "text", { y: 14, class: "name" }, box.label[0]);
    addShape(group, "text", { y: 29 }, box.label[1]);
    group.addEventListener("click", () => onClick(box.node));
  }
}
