// Lists whose rows lead to places: lines, steps, instructions, nodes and results. Each list is one stop for Tab.

/** @typedef {{place: Place, text: string, label?: string, aside?: string, tip?: string, kind?: string}} Row */

/** @param {Place} place @returns the attributes of something that leads there */
const option = (place) => ({ role: "option", tabindex: -1, "data-address": addressOf(place) });

/** @param {string} id @param {Row[]} rows */
function fillList(id, rows) {
  const list = element(id);
  const made = rows.map(({ place, text, label, aside, tip, kind }) => {
    const extras = { "data-label": label, "data-aside": aside, title: tip, class: kind };
    const given = Object.entries(extras).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
    return html("div", { ...option(place), ...Object.fromEntries(given) }, text);
  });
  list.replaceChildren();
  furnish(list, {}, made).scrollTo(0, 0);
  if (made.length > 0) makeTabStop(list, made[0], false);
}

/** @param {Element} row @param {boolean} isLit @param {boolean} isPicked */
function mark(row, isLit, isPicked) {
  row.classList.toggle("lit", isLit);
  row.ariaSelected = isPicked ? "true" : null;
}

/** @param {Element} list @param {Element} row @param {boolean} takesFocus */
function makeTabStop(list, row, takesFocus) {
  list.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  row.setAttribute("tabindex", "0");
  if (takesFocus) /** @type {HTMLElement} */ (row).focus({ preventScroll: true });
}

/**
 * Lights some rows, and scrolls to the first of them.
 * @param {string} id
 * @param {number[]} lit
 * @param {{picked?: number, otherwise?: number}} rows the one that was asked about, and where to go if none is lit
 */
function light(id, lit, { picked, otherwise }) {
  const [list, all] = [element(id), new Set(lit)];
  const rows = /** @type {HTMLElement[]} */ ([...list.children]);
  rows.forEach((row, at) => mark(row, all.has(at), at === picked));
  const first = rows[picked ?? lit[0] ?? otherwise];
  if (!first) return;
  makeTabStop(list, first, list.contains(document.activeElement));
  /** @param {HTMLElement} row */
  const isSeen = (row) =>
    row.offsetTop >= list.scrollTop && row.offsetTop + row.offsetHeight <= list.scrollTop + list.clientHeight;
  // The row under the pointer stays there.
  const last = picked === undefined ? (rows[lit[lit.length - 1]] ?? first) : first;
  if (isSeen(first) && isSeen(last)) return;
  const spare = list.clientHeight - Math.max(last.offsetTop - first.offsetTop, 0) - first.offsetHeight;
  list.scrollTop = first.offsetTop - Math.max(spare / 3, first.offsetHeight);
}

/** @type {Record<string, number>} */
const ROW_KEYS = { ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15 };

/** @param {(address: string) => void} go */
function setUpLists(go) {
  /** @param {Event} event */
  const rowOf = (event) => (event.target instanceof Element ? event.target.closest("[data-address]") : null);
  document.addEventListener("click", (event) => {
    const address = rowOf(event)?.getAttribute("data-address");
    if (address) go(address);
  });
  document.addEventListener("keydown", (event) => {
    const row = rowOf(event);
    if (!row?.parentElement || event.altKey) return;
    if (event.key === "Enter" || event.key === " ") {
      go(row.getAttribute("data-address") ?? "");
    } else if (Object.hasOwn(ROW_KEYS, event.key)) {
      const rows = [...row.parentElement.querySelectorAll("[data-address]")];
      const next = rows[Math.min(Math.max(rows.indexOf(row) + ROW_KEYS[event.key], 0), rows.length - 1)];
      const [list, left] = [row.parentElement, row.parentElement.scrollLeft];
      makeTabStop(list, next, true);
      next.scrollIntoView({ block: "nearest", inline: "nearest" });
      list.scrollLeft = left;
    } else {
      return;
    }
    event.preventDefault();
  });
}
