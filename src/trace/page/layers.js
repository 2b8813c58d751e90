// Lays a DAG out in layers, with operands above their users.
//
// An edge bends only between two layers. Through each layer that it crosses it has a lane of its own, which takes up
// room as a node does, so no edge passes behind a node.

/**
 * @typedef {{x: number, width: number, layer: number, above: Tie[], below: Tie[]}} Slot a node's room, or a lane
 * @typedef {{slot: Slot, offset: number}} Tie the slot would like to be `offset` to the right of `slot`
 * @typedef {{node: DagNode, x: number, top: number, width: number}} Box
 * @typedef {{from: number, to: number, isChain: boolean, path: string}} Edge
 * @typedef {{boxes: Box[], edges: Edge[], left: number, width: number, height: number}} Drawing
 */

const [BOX_HEIGHT, GAP, LANE_GAP, MARGIN, SWEEPS] = [38, 18, 10, 14, 4];

/**
 * @param {DagNode[]} nodes
 * @param {Map<number, number>} floors
 * @returns {Map<number, number>} the layer of each node, counted from the bottom: one above its highest user
 */
function assignLayers(nodes, floors = new Map()) {
  const users = indexBy(nodes, inputsOf);
  /** @type {Map<number, number>} */
  const layers = new Map();
  /** @type {(node: DagNode) => number} */
  const layerOf = ({ id }) => {
    const layer =
      layers.get(id) ?? Math.max(floors.get(id) ?? 0, ...(users.get(id) ?? []).map((it) => layerOf(it) + 1));
    layers.set(id, layer);
    return layer;
  };
  nodes.forEach(layerOf);
  return layers;
}

/**
 * Moves the slots of a layer as near to their ties as there is room for.
 * @param {Slot[]} layer
 * @param {(slot: Slot) => Tie[]} tiesOf
 */
function settle(layer, tiesOf) {
  for (const slot of layer) {
    const wishes = tiesOf(slot).map((tie) => tie.slot.x + tie.offset);
    if (wishes.length > 0) slot.x = wishes.reduce((sum, x) => sum + x) / wishes.length;
  }
  layer.sort((a, b) => a.x - b.x);
  // Slots that crowd each other form a run, which is packed tight and moves to the mean of its members' wishes.
  /** @type {{count: number, shift: number}[]} */
  const runs = [];
  let packed = 0;
  const tight = layer.map((slot, at) => {
    const left = layer[at - 1] ?? slot;
    packed += (left.width + slot.width) / 2 + (left.width && slot.width ? GAP : LANE_GAP);
    let run = { count: 1, shift: slot.x - packed };
    for (let last; (last = runs.at(-1)) && last.shift > run.shift; runs.pop()) {
      const count = last.count + run.count;
      run = { count, shift: (last.shift * last.count + run.shift * run.count) / count };
    }
    runs.push(run);
    return packed;
  });
  runs.flatMap((run) => Array(run.count).fill(run.shift)).forEach((shift, at) => (layer[at].x = tight[at] + shift));
}

/** @param {Slot} upper @param {Slot} lower @param {number} offset from the middle of `lower` */
function tie(upper, lower, offset) {
  upper.below.push({ slot: lower, offset });
  lower.above.push({ slot: upper, offset: -offset });
}

/**
 * @param {DagNode[]} nodes
 * @param {(node: DagNode) => number} widthOf
 * @param {number[]} gone the nodes that have just been removed
 * @param {number[]} pair a node that has been replaced, and its replacement, which go side by side
 * @returns {Drawing}
 */
function layOut(nodes, widthOf, gone, [before, after]) {
  const floor = assignLayers(nodes.filter((node) => !gone.includes(node.id))).get(after) ?? 0;
  const layerOf = assignLayers(nodes, new Map([[before, floor]]));
  /** @type {Slot[][]} */
  const layers = Array.from({ length: Math.max(...layerOf.values()) + 1 }, () => []);
  /** @type {(layer: number, width: number) => Slot} */
  const addSlot = (layer, width) => layers[layer][layers[layer].push({ x: 0, width, layer, above: [], below: [] }) - 1];
  const slots = new Map(nodes.map((node) => [node.id, addSlot(layerOf.get(node.id) ?? 0, widthOf(node))]));
  const slotOf = (/** @type {number} */ id) => /** @type {Slot} */ (slots.get(id));

  // The edges of one kind from one node share their lanes, and branch off just above each user.
  /** @type {Map<string, Slot[]>} */
  const trunks = new Map();
  const routes = nodes.flatMap((node) =>
    inputsOf(node).flatMap((from, position, inputs) => {
      if (!slots.has(from)) return [];
      const [input, user, isChain] = [slotOf(from), slotOf(node.id), position === 0 && node.chain !== null];
      const trunk = trunks.get(`${from} ${isChain}`) ?? [input];
      trunks.set(`${from} ${isChain}`, trunk);
      while (trunk.length < input.layer - user.layer) {
        trunk.push(addSlot(input.layer - trunk.length, 0));
        tie(trunk[trunk.length - 2], trunk[trunk.length - 1], 0);
      }
      const [through, port] = [
        trunk.slice(0, input.layer - user.layer),
        user.width * ((position + 1) / (inputs.length + 1) - 0.5),
      ];
      // A chain runs straight down, or a long one would drift aside.
      tie(through[through.length - 1], user, isChain ? 0 : port);
      return [{ from, to: node.id, isChain, through, user, port }];
    }),
  );

  const [old, heir] = [slots.get(before), slots.get(after)];
  // A replaced node has no users left to place it, so it borrows those of its replacement.
  if (old?.below.length === 0 && heir) old.below = heir.below.map(({ slot, offset }) => ({ slot, offset: offset - 1 }));

  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    layers.forEach((layer) => settle(layer, (slot) => slot.below));
    layers.toReversed().forEach((layer) => settle(layer, (slot) => [...slot.above, ...slot.below]));
  }

  // Edges that go far sideways need more room between the layers, or they would lie flat on each other.
  /** @type {number[]} */
  const tops = [];
  let next = MARGIN;
  for (let layer = layers.length - 1; layer >= 0; layer--) {
    const reaches = layers[layer].flatMap((slot) =>
      slot.below.map((tie) => Math.abs(tie.slot.x + tie.offset - slot.x)),
    );
    tops[layer] = next;
    next += BOX_HEIGHT + Math.min(20 + Math.max(0, ...reaches) / 12, 80);
  }

  const edges = routes.map(({ from, to, isChain, through: [input, ...lanes], user, port }) => {
    let [x, y] = [input.x, tops[input.layer] + BOX_HEIGHT];
    let path = `M${x} ${y}`;
    for (const slot of [...lanes, user]) {
      const [toX, toY] = [slot.x + (slot === user ? port : 0), tops[slot.layer]];
      path += `C${x} ${(y + toY) / 2} ${toX} ${(y + toY) / 2} ${toX} ${toY}${slot === user ? "" : `v${BOX_HEIGHT}`}`;
      [x, y] = [toX, toY + BOX_HEIGHT];
    }
    return { from, to, isChain, path };
  });
  const boxes = nodes.map((node) => ({
    node,
    x: slotOf(node.id).x,
    top: tops[slotOf(node.id).layer],
    width: slotOf(node.id).width,
  }));
  const sides = layers.flatMap((layer) => [...layer.slice(0, 1), ...layer.slice(-1)]);
  const left = Math.min(...sides.map((slot) => slot.x - slot.width / 2)) - MARGIN;
  const width = Math.max(...sides.map((slot) => slot.x + slot.width / 2)) + MARGIN - left;
  return {
    boxes: boxes.sort((a, b) => a.top - b.top || a.x - b.x),
    edges,
    left,
    width,
    height: tops[0] + BOX_HEIGHT + MARGIN,
  };
}
