// Zooms and pans the DAG. It never shrinks by itself, so its text stays readable.

const [LEAST_SCALE, MOST_SCALE, ZOOM_STEP] = [0.05, 4, 1.25];
const zoom = { scale: 1, width: 0, height: 0 };

/** @param {number} width @param {number} height */
function sizeGraph(width, height) {
  Object.assign(zoom, { width, height });
  Object.assign(element("graph").style, { width: `${width * zoom.scale}px`, height: `${height * zoom.scale}px` });
  element("actual-size").textContent = `${Math.round(zoom.scale * 100)}%`;
}

/** @param {number} scale @param {{x: number, y: number}} [pivot] the point of the window that stays where it is */
function zoomTo(scale, pivot) {
  const [canvas, before] = [element("canvas"), element("graph").getBoundingClientRect()];
  if (before.width === 0) return;
  const frame = canvas.getBoundingClientRect();
  const { x, y } = pivot ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
  zoom.scale = Math.min(Math.max(scale, LEAST_SCALE), MOST_SCALE);
  sizeGraph(zoom.width, zoom.height);
  const after = element("graph").getBoundingClientRect();
  const growth = after.width / before.width;
  canvas.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
}

function setUpZoom() {
  const canvas = element("canvas");
  element("zoom-in").onclick = () => zoomTo(zoom.scale * ZOOM_STEP);
  element("zoom-out").onclick = () => zoomTo(zoom.scale / ZOOM_STEP);
  element("actual-size").onclick = () => zoomTo(1);
  element("fit").onclick = () =>
    zoomTo(Math.min((canvas.offsetWidth - 2) / zoom.width, (canvas.offsetHeight - 2) / zoom.height));
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomTo(zoom.scale * ZOOM_STEP ** (-event.deltaY / 100), event);
  });
  onDrag(element("graph"), (right, down) => canvas.scrollBy(-right, -down));
}
