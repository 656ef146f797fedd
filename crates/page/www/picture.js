// The strip or grid of small positions, the moves of the chosen one, and the plot.

import { ask, cancel } from "./ask.js";
import { addressOf, complaint, field, find, make, onSubmit, part, quiet, navigateByArrowKeys, sentence } from "./dom.js";
import { game } from "./rules.js";

/** @import { Cell, Game, Move, Picture, Turn } from "./ask.js" */

/** Past so many moves, only those that win get an arrow. The others are outlined in any case. */
const ARROWS = 8;
/** How far an arrow along a row is pulled aside, in radii of a cell, so that it arches through the gap above. */
const ARCH = 2.9;
/** An arrow ends so many pixels short of a cell, so that it does not touch the rim. */
const RIM_GAP = 2;
/** A strip of more columns than this is wide, so it gets the dense style. */
const ROOMY_COLUMNS = 11;

/** @typedef {{x: number, y: number}} Point */

/**
 * The cell of each position that is shown.
 * @type {Map<string, HTMLButtonElement>}
 */
const buttons = new Map();
/** @type {Turn | null} */
let chosen = null;

/**
 * The cells of the heaps that a move leaves, as far as they are shown.
 * @param {Move} move
 */
const cellsLeftBy = (move) => move.leaves.flatMap((heap) => buttons.get(heap) ?? []);

/** Marks the chosen cell and its options, and draws the arrows between them. */
function drawMoves() {
  const from = buttons.get(chosen?.position ?? "");
  const moves = chosen?.moves ?? [];
  const targets = new Set(moves.flatMap(cellsLeftBy));
  for (const button of buttons.values()) {
    button.ariaPressed = String(button === from);
    button.classList.toggle("option", targets.has(button));
  }
  const drawn = moves.filter((move) => moves.length <= ARROWS || move.wins);
  const paths = from ? drawn.flatMap((move) => cellsLeftBy(move).map((to) => arrow(from, to, move.wins))) : [];
  find("paths", SVGGElement).replaceChildren(...paths);
}

/**
 * The control point of the curve between the centres of two cells.
 * @param {Point} start
 * @param {Point} end
 * @param {number} radius of a cell
 */
function controlPoint(start, end, radius) {
  const across = end.x - start.x;
  const down = end.y - start.y;
  // Unless it runs along a row, the curve only needs to differ from a straight line.
  const bend = (down === 0 ? ARCH * radius : radius) / Math.hypot(across, down);
  const side = across > 0 ? -bend : bend;
  const control = { x: (start.x + end.x) / 2 - side * down, y: (start.y + end.y) / 2 + side * across };
  // One that would leave the picture at the top bends downward.
  if (control.y < -radius) control.y = start.y + end.y - control.y;
  return control;
}

/**
 * The point just outside a cell's rim that faces `toward`, as SVG writes it.
 * @param {Point} centre
 * @param {number} radius
 * @param {Point} toward
 */
function rimPoint({ x, y }, radius, toward) {
  const share = (radius + RIM_GAP) / Math.hypot(toward.x - x, toward.y - y);
  return `${x + share * (toward.x - x)} ${y + share * (toward.y - y)}`;
}

/**
 * A curve from the rim of one cell to the rim of another.
 * @param {HTMLElement} from
 * @param {HTMLElement} to
 * @param {boolean} winning
 */
function arrow(from, to, winning) {
  const radius = from.offsetWidth / 2;
  /** @param {HTMLElement} cell */
  const centre = (cell) => ({ x: cell.offsetLeft + radius, y: cell.offsetTop + radius });
  const start = centre(from);
  const end = centre(to);
  const control = controlPoint(start, end, radius);
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", `M${rimPoint(start, radius, control)} Q${control.x} ${control.y} ${rimPoint(end, radius, control)}`);
  path.classList.toggle("winning", winning);
  return path;
}

/**
 * Says which moves win or, unless there are several, what to play.
 * @param {Turn} turn
 */
function adviceFor(turn) {
  const winning = turn.moves.filter((move) => move.wins).map((move) => move.label);
  if (winning.length > 1) return `${turn.marks_all_wins ? "The" : "Some"} winning moves are: ${winning.join("; ")}.`;
  return turn.best ? turn.hint : "There is no move.";
}

/**
 * Says who wins a position and how, and whether some of its moves are not shown.
 * @param {Turn} turn
 */
function describe(turn) {
  const words = `${turn.verdict} ${adviceFor(turn)}`;
  if (!turn.more_moves) return words;
  return `${words} It has too many moves to outline${turn.marks_all_wins ? " those that lose" : ""} in full.`;
}

/**
 * Scrolls to the right until a position's cell is in view, with room for one more.
 * @param {string} position
 */
function scrollToCell(position) {
  const cell = buttons.get(position);
  const view = part("scroll");
  const beyond = cell ? cell.offsetLeft + 2 * cell.offsetWidth - view.clientWidth : 0;
  view.scrollLeft = Math.max(view.scrollLeft, beyond);
}

/**
 * Shows the moves of one position, in words and as arrows.
 * @param {Game} game
 * @param {string} position
 */
async function choose(game, position) {
  const reply = await ask("turn", { ...game, position }, "chosen");
  chosen = "error" in reply ? null : reply.turn;
  const words = "error" in reply ? sentence(reply.error.message) : describe(reply.turn);
  part("chosen").replaceChildren(make("b", {}, `Position ${position}. `), words);
  drawMoves();
  scrollToCell(position);
}

/**
 * Makes the button of one cell, and enters it in `buttons`.
 * @param {Game} game
 * @param {Cell} cell
 * @param {boolean} isGrid whether the axes name the position, so that the button need not
 * @param {string} mover
 */
function buttonFor(game, { position, loses, value }, isGrid, mover) {
  const valueWords = value === null ? "" : `${value} is the nim-value; `;
  const ariaLabel = `${position}: ${valueWords}${mover.replace("The", "the")} ${loses ? "loses" : "wins"}`;
  const valueText = `${value ?? ""}`;
  const face = isGrid ? [valueText] : [position, " ", make("small", {}, valueText)];
  const properties = { className: loses ? "cell loses" : "cell", ariaLabel, title: ariaLabel };
  const button = make("button", { ...properties, onclick: () => choose(game, position) }, ...face);
  buttons.set(position, button);
  return button;
}

/**
 * A number on an axis or, with no text, a gap.
 * @param {string | number} text
 */
const label = (text) => make("span", { ariaHidden: "true" }, String(text));

/**
 * The cells of a grid, with a number above each column and before each row.
 * @param {HTMLElement[]} cells row by row
 * @param {number} columns
 */
function withAxes(cells, columns) {
  const top = cells.slice(0, columns).map((_, column) => label(column));
  /** @type {HTMLElement[]} */
  const elements = [label(""), ...top];
  for (const [index, cell] of cells.entries()) {
    if (index % columns === 0) elements.push(label(index / columns));
    elements.push(cell);
  }
  return elements;
}

/**
 * Puts the cells of a picture on the page, with their caption.
 * @param {Game} game
 * @param {Picture} picture
 * @param {string} mover
 */
function layOut(game, { axes, columns, cells, caption, start }, mover) {
  const isGrid = axes !== null;
  const cellButtons = cells.map((cell) => cell && buttonFor(game, cell, isGrid, mover));
  navigateByArrowKeys(cellButtons, columns, buttons.get(start ?? "") ?? cellButtons.find((button) => button));
  const elements = cellButtons.map((button) => button ?? label(""));
  const stripClass = columns > ROOMY_COLUMNS ? "dense" : "";
  part("cells").className = isGrid ? "dense plane" : stripClass;
  part("cells").style.setProperty("--columns", String(isGrid ? columns + 1 : columns));
  part("cells").replaceChildren(...(isGrid ? withAxes(elements, columns) : elements));
  const hasValues = cells.some((cell) => cell && cell.value !== null);
  const legend = hasValues ? `The ${isGrid ? "" : "small "}number is the nim-value.` : "";
  part("caption").textContent = `${caption} ${legend} Choose one to see its moves.`;
}

/**
 * Shows the small positions of a game and its plot, or hides both if there are none. Returns a position to play from.
 * @param {Game | null} game
 * @param {string} mover
 */
export async function showPicture(game, mover) {
  const reply = game ? await ask("picture", game) : { picture: null };
  const picture = "error" in reply ? null : reply.picture;
  buttons.clear();
  chosen = null;
  drawMoves();
  part("chosen").replaceChildren();
  part("picture-section").hidden = part("plot-section").hidden = !picture;
  if (!game || !picture) return null;
  layOut(game, picture, mover);
  if (picture.start) choose(game, picture.start);
  field("to").value = String(picture.plot_to);
  showPlot(game);
  return picture.start;
}

/** @param {Game} game */
async function showPlot(game) {
  const to = field("to").value;
  part("plot").replaceChildren(quiet("Drawing…"));
  const reply = await ask("plot", { ...game, to, width: part("plot").clientWidth });
  part("plot").replaceChildren(
    "error" in reply
      ? complaint(reply.error)
      : make("img", { src: addressOf("plot", reply.svg, "image/svg+xml"), alt: `A plot of the positions up to ${to}` }),
  );
}

/** Brings the hint to scroll sideways, and the arrows, in step with the picture's size. */
function fit() {
  part("sideways").hidden = part("scroll").scrollWidth <= part("scroll").clientWidth;
  drawMoves();
}

const sizes = new ResizeObserver(fit);
sizes.observe(part("board"));
sizes.observe(part("scroll"));
onSubmit("plotting", () => showPlot(game()));
field("to").addEventListener("input", () => {
  cancel("plot");
  part("plot").replaceChildren();
});
