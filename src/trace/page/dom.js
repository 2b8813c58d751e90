// Makes elements. Text from the input only ever becomes a text node or the value of an attribute.

/** @typedef {Node | string} Content */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const picker = (id) => /** @type {HTMLSelectElement} */ (element(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * @template {Element} E
 * @param {E} made
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} children
 */
function furnish(made, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  children.forEach((child) => made.append(child));
  return made;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Content[]) => HTMLElement} */
const html = (tag, attributes, ...children) => furnish(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Content[]) => SVGElement} */
const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Calls `onMove` with each movement of the pointer, from a press on `handle` until its release.
 * @param {HTMLElement} handle
 * @param {(right: number, down: number) => void} onMove
 */
function onDrag(handle, onMove) {
  handle.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    const drag = new AbortController();
    let last = press;
    /** @param {PointerEvent} event */
    const move = (event) => {
      onMove(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    addEventListener("pointermove", move, { signal: drag.signal });
    const finish = () => {
      drag.abort();
      // The click that ends a drag follows at once, and chooses nothing.
      if (Math.hypot(last.clientX - press.clientX, last.clientY - press.clientY) <= 4) return;
      handle.addEventListener("click", (click) => click.stopPropagation(), {
        capture: true,
        signal: AbortSignal.timeout(0),
      });
    };
    ["pointerup", "pointercancel"].forEach((end) => addEventListener(end, finish, { signal: drag.signal }));
  });
}
