// The strip or grid of small positions, the moves of the chosen one, and the plot.

import { ask, cancel } from "./ask.js";
import { addressOf, complaint, field, find, make, onSubmit, part, quiet, roam, sentence } from "./dom.js";
import { game } from "./rules.js";

/** @import { Cell, Game, Picture, Turn } from "./ask.js" */

/** Past so many moves, only those that win get an arrow. The others are outlined in any case. */
const ARROWS = 8;

/** @type {Map<string, HTMLButtonElement>} */
const buttons = new Map();
/** @type {Turn | null} */
let chosen = null;

function drawMoves() {
  const from = buttons.get(chosen?.position ?? "");
  const moves = chosen?.moves ?? [];
  const targets = new Set(moves.flatMap((move) => move.leaves.flatMap((heap) => buttons.get(heap) ?? [])));
  for (const button of buttons.values()) {
    button.ariaPressed = String(button === from);
    button.classList.toggle("option", targets.has(button));
  }
  const drawn = moves.filter((move) => moves.length <= ARROWS || move.wins);
  const paths = drawn.flatMap((move) => {
    const ends = move.leaves.flatMap((heap) => buttons.get(heap) ?? []);
    return from ? ends.map((to) => arrow(from, to, move.wins)) : [];
  });
  find("paths", SVGGElement).replaceChildren(...paths);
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
  const [a, b] = [centre(from), centre(to)];
  // Along a row it arches through the gap above; otherwise it only needs to differ from a straight line.
  const bend = (a.y === b.y ? 2.9 * radius : radius) / Math.hypot(b.x - a.x, b.y - a.y);
  const side = b.x > a.x ? -bend : bend;
  const middle = { x: (a.x + b.x) / 2 - side * (b.y - a.y), y: (a.y + b.y) / 2 + side * (b.x - a.x) };
  if (middle.y < -radius) middle.y = a.y + b.y - middle.y;
  /** @param {{x: number, y: number}} end */
  const rim = ({ x, y }) => {
    const share = (radius + 2) / Math.hypot(middle.x - x, middle.y - y);
    return `${x + share * (middle.x - x)} ${y + share * (middle.y - y)}`;
  };
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", `M${rim(a)} Q${middle.x} ${middle.y} ${rim(b)}`);
  path.classList.toggle("winning", winning);
  return path;
}

/**
 * @param {Game} game
 * @param {string} position
 */
async function choose(game, position) {
  const reply = await ask("turn", { ...game, position }, "chosen");
  chosen = "error" in reply ? null : reply.turn;
  const winning = (chosen?.moves ?? []).filter((move) => move.wins).map((move) => move.label);
  const all = `${chosen?.marks_all_wins ? "The" : "Some"} winning moves are: ${winning.join("; ")}.`;
  const unshown = chosen?.more_moves ? ` It has too many moves to outline${chosen.marks_all_wins ? " those that lose" : ""} in full.` : "";
  const moves = (winning.length > 1 ? all : chosen?.best ? chosen.hint : "There is no move.") + unshown;
  const words = "error" in reply ? sentence(reply.error.message) : `${reply.turn.verdict} ${moves}`;
  part("chosen").replaceChildren(make("b", {}, `Position ${position}. `), words);
  drawMoves();
  const [cell, view] = [buttons.get(position), part("scroll")];
  const beyond = cell ? cell.offsetLeft + 2 * cell.offsetWidth - view.clientWidth : 0;
  view.scrollLeft = Math.max(view.scrollLeft, beyond);
}

/**
 * @param {Game} game
 * @param {Cell} cell
 * @param {boolean} plane
 * @param {string} mover
 */
function buttonFor(game, { position, loses, value }, plane, mover) {
  const ariaLabel = `${position}: ${value === null ? "" : `${value} is the nim-value; `}${mover.replace("The", "the")} ${loses ? "loses" : "wins"}`;
  const face = plane ? [`${value ?? ""}`] : [position, " ", make("small", {}, `${value ?? ""}`)];
  const properties = { className: loses ? "cell loses" : "cell", ariaLabel, title: ariaLabel };
  const button = make("button", { ...properties, onclick: () => choose(game, position) }, ...face);
  buttons.set(position, button);
  return button;
}

/**
 * @param {Game} game
 * @param {Picture} picture
 * @param {string} mover
 */
function layOut(game, { axes, columns, cells, caption, start }, mover) {
  const cellButtons = cells.map((cell) => cell && buttonFor(game, cell, axes !== null, mover));
  roam(cellButtons, columns, buttons.get(start ?? "") ?? cellButtons.find((button) => button));
  /** @param {string | number} text */
  const label = (text) => make("span", { ariaHidden: "true" }, String(text));
  const top = axes ? [label(""), ...cellButtons.slice(0, columns).map((_, column) => label(column))] : [];
  const rows = cellButtons.flatMap((button, index) => [...(axes && index % columns === 0 ? [label(index / columns)] : []), button ?? label("")]);
  part("cells").className = axes ? "dense plane" : columns > 11 ? "dense" : "";
  part("cells").style.setProperty("--columns", String(columns + (axes ? 1 : 0)));
  part("cells").replaceChildren(...top, ...rows);
  const values = cells.some((cell) => cell && cell.value !== null) ? `The ${axes ? "" : "small "}number is the nim-value.` : "";
  part("caption").textContent = `${caption} ${values} Choose one to see its moves.`;
}

/**
 * Returns a position to play from.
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

function fit() {
  part("sideways").hidden = part("scroll").scrollWidth <= part("scroll").clientWidth;
  drawMoves();
}

const sizes = new ResizeObserver(fit);
[part("board"), part("scroll")].forEach((holder) => sizes.observe(holder));
onSubmit("plotting", () => showPlot(game()));
field("to").addEventListener("input", () => {
  cancel("plot");
  part("plot").replaceChildren();
});
