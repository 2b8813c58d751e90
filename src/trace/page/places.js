// What the page can show, and its address: `#function=f&step=3&node=7`.

/**
 * @typedef {object} Place With only a function, its first block.
 * @property {string} function
 * @property {number} [block] an entry of the block menu
 * @property {number} [line] of IR
 * @property {number} [code] a row of the assembly
 * @property {number} [step]
 * @property {number} [node] in the DAG after `step`
 */

/** @param {Place} place */
const addressOf = (place) => `#${new URLSearchParams(Object.entries(place).map(([key, it]) => [key, String(it)]))}`;

/** @param {string} address @returns {Place} */
function placeAt(address) {
  const { function: name, ...numbers } = Object.fromEntries(new URLSearchParams(address.slice(1)));
  const parts = Object.entries(numbers).map(([key, value]) => [key, Number.parseInt(value)]);
  return { function: name ?? data.functions[0].name, ...Object.fromEntries(parts) };
}

/** @param {Model} model @param {Omit<Place, "function">} part @returns {Place} */
const placeIn = (model, part) => ({ function: model.trace.name, ...part });

/** @param {Model} model @param {Omit<Place, "function">} part @param {string} text */
const link = (model, part, text) => html("a", { href: addressOf(placeIn(model, part)) }, text);
