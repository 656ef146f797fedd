// The plot, which can be pointed at, zoomed and dragged. It rings the position in play.

import { ask, cancel } from "./ask.js";
import { Chart, marksOf } from "./chart.js";
import { field, find, onSubmit, part, setBusy, setStale } from "./dom.js";
import { faultWords, unmarkBoxes } from "./faults.js";
import { watchPlay } from "./play.js";
import { game } from "./rules.js";

/** @import { Mark, Range, View } from "./chart.js" */
/** @import { Game, Plot } from "./replies.js" */

/** One step of zooming divides what is shown by this. */
const ZOOM = 2;
/** A turn of the wheel by so many pixels is one step. */
const WHEEL_STEP = 150;
/** The closest view still shows so many numbers. */
const CLOSEST = 6;
/** An arrow key moves the view by this share of it. */
const KEY_SHARE = 0.2;

const canvas = find("canvas", HTMLCanvasElement);
/** @type {{plot: Plot, marks: Mark[], view: View} | null} */
let shown = null;
/** @type {Mark | null} */
let pointedAt = null;
/** The heaps of the position in play. */
let inPlay = /** @type {string[]} */ ([]);

/**
 * The range that shows so many numbers from 0, with some room at both ends.
 * @param {number} count
 */
function whole(count) {
  const room = Math.max(0.5, count / 100);
  return { from: -room, to: count - 1 + room };
}

/**
 * The heights that the marks of a range across reach, with some room.
 * @param {Mark[]} marks
 * @param {Range} across
 */
function heightsIn(marks, { from, to }) {
  let [low, high] = [Infinity, 0];
  for (const { x, y, width, height } of marks) {
    if (x + width > from && x <= to) [low, high] = [Math.min(low, y), Math.max(high, y + height - 1)];
  }
  const room = Math.max(0.5, (high - Math.min(low, high)) / 30);
  return { from: Math.min(low, high) - room, to: high + room };
}

const chart = () => shown && new Chart(canvas, shown.plot, shown.marks, shown.view);

function paint() {
  const isInPlay = (/** @type {Mark} */ { x, y, width }) => width === 1 && inPlay.includes(shown?.plot.plane ? `(${x}, ${y})` : `${x}`);
  chart()?.paint(pointedAt ? [pointedAt] : (shown?.marks.filter(isInPlay) ?? []));
}

/**
 * Shows another part of the plot, as far as there is one. Unless it is a plane, the heights follow the marks.
 * @param {(range: Range, axis: "x" | "y") => Range} change
 */
function changeView(change) {
  if (!shown) return;
  const { plot, marks, view } = shown;
  /** @param {"x" | "y"} axis @param {Range} bounds */
  function changed(axis, bounds) {
    const wanted = change(view[axis], axis);
    if (wanted.to - wanted.from < Math.min(CLOSEST, view[axis].to - view[axis].from)) return view[axis];
    const length = Math.min(wanted.to - wanted.from, bounds.to - bounds.from);
    const from = Math.min(Math.max(wanted.from, bounds.from), bounds.to - length);
    return { from, to: from + length };
  }
  const x = changed("x", whole(plot.size[0]));
  const fixedHeights = plot.plane ? changed("y", whole(plot.size[1])) : whole(2);
  shown.view = { x, y: plot.plane || plot.levels ? fixedHeights : heightsIn(marks, x) };
  canvas.classList.toggle("zoomed", x.to - x.from < plot.size[0] - 1);
  canvas.ariaLabel = `A plot of ${plot.axes[1]} against ${plot.axes[0]}, from ${Math.max(0, Math.ceil(x.from))} to ${Math.min(plot.size[0] - 1, Math.floor(x.to))}`;
  paint();
}

/**
 * Comes closer by a factor, around a point or else the middle.
 * @param {number} factor
 * @param {{x: number, y: number}} [centre]
 */
function zoom(factor, centre) {
  changeView(({ from, to }, axis) => {
    const fixed = centre?.[axis] ?? (from + to) / 2;
    return { from: fixed - (fixed - from) / factor, to: fixed + (to - fixed) / factor };
  });
}

/** @param {{x: number, y: number}} by */
const pan = (by) => changeView(({ from, to }, axis) => ({ from: from + by[axis], to: to + by[axis] }));

const showWhole = () => changeView((_, axis) => whole(shown?.plot.size[axis === "x" ? 0 : 1] ?? 1));

/**
 * What a mark stands for.
 * @param {Plot} plot
 * @param {Mark} mark
 */
function describe({ axes, levels, lowest }, { x, y, width, height, count }) {
  const span = (/** @type {number} */ from, /** @type {number} */ length) => (length > 1 ? `${from} to ${from + length - 1}` : `${from}`);
  const upright = levels ? `${axes[1]} ${levels[y]}` : `${axes[1]} = ${span(y + lowest, height)}`;
  return `${axes[0]} = ${span(x, width)}, ${upright}${width > 1 ? `: ${count} of them` : ""}`;
}

/** @param {Mark | null} mark */
function pointAt(mark) {
  pointedAt = mark;
  part("readout").textContent = shown && mark ? describe(shown.plot, mark) : "Point at a dot. Drag to move; Ctrl and the wheel zoom.";
  paint();
}

/** @param {Game} game */
async function draw(game) {
  setBusy("plot-section", true);
  const reply = await ask("plot", { ...game, to: field("to").value });
  setBusy("plot-section", false);
  setStale(part("plot-section"), false);
  part("plot").hidden = "error" in reply;
  part("plot-fault").replaceChildren(...("error" in reply ? faultWords(reply.error, field("to")) : []));
  if ("error" in reply) return;
  shown = { plot: reply, marks: marksOf(reply), view: { x: whole(reply.size[0]), y: whole(reply.size[1]) } };
  canvas.className = reply.plane ? "plane" : "";
  canvas.classList.toggle("levels", reply.levels !== null);
  part("plot-notes").textContent = reply.notes.map((note) => `${note}.`).join(" ");
  showWhole();
  pointAt(null);
}

/**
 * Plots a game up to this heap, or hides the section if there is none.
 * @param {Game | null} game
 * @param {number | null} to
 */
export function showPlot(game, to) {
  part("plot-section").hidden = to === null;
  if (!game || to === null) return;
  field("to").value = String(to);
  draw(game);
}

/** The pixel at which a drag last was. */
let dragged = /** @type {{left: number, top: number} | null} */ (null);

canvas.addEventListener("pointerdown", ({ pointerId, offsetX, offsetY }) => {
  canvas.setPointerCapture(pointerId);
  dragged = { left: offsetX, top: offsetY };
  pointAt(chart()?.markAt(offsetX, offsetY) ?? null);
});
canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
  const now = chart();
  if (!now || !dragged) return pointAt(now?.markAt(offsetX, offsetY) ?? null);
  pan({ x: (dragged.left - offsetX) / now.scale.x, y: (offsetY - dragged.top) / now.scale.y });
  dragged = { left: offsetX, top: offsetY };
});
canvas.addEventListener("lostpointercapture", () => (dragged = null));
canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && pointAt(null));
canvas.addEventListener("dblclick", ({ offsetX, offsetY }) => zoom(ZOOM, chart()?.numbersAt(offsetX, offsetY)));
canvas.addEventListener("wheel", (event) => {
  // The wheel alone scrolls the page. A pinch on a touch pad comes with Ctrl.
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(ZOOM ** (-event.deltaY / WHEEL_STEP), chart()?.numbersAt(event.offsetX, event.offsetY));
});
canvas.addEventListener("keydown", (event) => {
  /** @type {Record<string, [number, number]>} */
  const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
  const direction = directions[event.key];
  if (!shown || !direction) return;
  event.preventDefault();
  const step = KEY_SHARE * (shown.view.x.to - shown.view.x.from);
  pan({ x: direction[0] * step, y: direction[1] * step });
});
part("zoom-in").addEventListener("click", () => zoom(ZOOM));
part("zoom-out").addEventListener("click", () => zoom(1 / ZOOM));
part("zoom-all").addEventListener("click", showWhole);
onSubmit("plotting", () => draw(game()));
field("to").addEventListener("input", () => {
  cancel("plot");
  setBusy("plot-section", false);
  unmarkBoxes(part("plotting"));
});
new ResizeObserver(paint).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);
watchPlay((turn) => {
  inPlay = turn?.parts ?? [];
  paint();
});
