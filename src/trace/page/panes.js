// The dividers between the panes move with the pointer and with the arrow keys.

const [SMALLEST_PANE, KEY_STRIDE] = [60, 30];

/** @param {HTMLElement} divider */
function setUpDivider(divider) {
  const isUpright = divider.ariaOrientation === "vertical";
  const panes = /** @type {HTMLElement[]} */ ([divider.previousElementSibling, divider.nextElementSibling]);
  /** @param {number} by pixels */
  const move = (by) => {
    const [first, second] = panes.map((pane) => (isUpright ? pane.offsetWidth : pane.offsetHeight));
    const share = Math.min(Math.max(first + by, SMALLEST_PANE), first + second - SMALLEST_PANE) / (first + second);
    // The two keep their part of the window between them, and their proportions when it is resized.
    const growth = panes.reduce((sum, pane) => sum + Number(getComputedStyle(pane).flexGrow), 0);
    [share, 1 - share].forEach((part, at) => (panes[at].style.flexGrow = String(growth * part)));
    divider.ariaValueNow = String(Math.round(share * 100));
  };
  onDrag(divider, (right, down) => move(isUpright ? right : down));
  divider.addEventListener("keydown", (event) => {
    const way = (isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(event.key);
    if (way < 0 || event.altKey) return;
    event.preventDefault();
    move(way === 0 ? -KEY_STRIDE : KEY_STRIDE);
  });
}
