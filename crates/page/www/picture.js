// The strip or grid of small positions, with the position in play, and the moves of the one that is chosen.

import { drawArrows } from "./arrows.js";
import { ask } from "./ask.js";
import { button, make, navigateByArrowKeys, part, rich, sentence, setBusy, setStale } from "./dom.js";
import { playFrom, watchPlay } from "./play.js";
import { concludeFor } from "./proof.js";

/** @import { Cell, Game, Move, Picture, Turn, Winner } from "./replies.js" */

/** Up to so many moves are all drawn at once, unless one is a split. Otherwise the reader picks the one to draw. */
const ARROWS = 5;
/** Up to so many winning moves are named. */
const NAMED = 8;
const FORK = " An arrow that forks is one move: it leaves both heaps, and what counts is who wins the two together.";
/** A strip of more columns than this is wide, so it gets the dense style. */
const ROOMY_COLUMNS = 11;

/**
 * What a cell says where the players have different moves: its letters, and their meaning.
 * @type {Record<Winner, [string, string]>}
 */
const FOR_BOTH_SIDES = {
  left: ["L", "Left wins, whoever starts"],
  right: ["R", "Right wins, whoever starts"],
  first: ["1st", "whoever starts wins"],
  second: ["2nd", "whoever starts loses"],
  draw: ["", "a draw"],
};

/**
 * The cell of each position that is shown.
 * @type {Map<string, HTMLButtonElement>}
 */
const buttons = new Map();
/** @type {Turn | null} */
let chosen = null;
/** The moves of the chosen position that have arrows. */
let drawn = /** @type {Move[]} */ ([]);
/** The heaps of the position in play. */
let inPlay = /** @type {string[]} */ ([]);

/**
 * The cells of the heaps that a move leaves, as far as they are shown.
 * @param {Move} move
 */
const cellsLeftBy = (move) => move.leaves.flatMap((heap) => buttons.get(heap) ?? []);

/** @param {Move} move */
const isSplit = (move) => move.leaves.length > 1;

/** Marks the position in play, the chosen cell and its options, and draws the arrows. */
function drawMarks() {
  const from = buttons.get(chosen?.position ?? "");
  const moves = chosen?.moves ?? [];
  // The parts of different splits would be mixed up.
  const targets = new Set((moves.some(isSplit) ? drawn : moves).flatMap(cellsLeftBy));
  for (const [position, cell] of buttons) {
    cell.ariaPressed = String(cell === from);
    cell.ariaCurrent = inPlay.includes(position) ? "true" : null;
    cell.classList.toggle("option", targets.has(cell));
  }
  drawArrows(from, drawn.map((move) => ({ targets: cellsLeftBy(move), wins: move.wins })));
}

/**
 * Says who wins a position and how, and whether some of its moves are not shown.
 * @param {Turn} turn
 */
function describe(turn) {
  const winning = turn.moves.filter((move) => move.wins).map((move) => move.label);
  const isAll = turn.marks_all_wins && winning.length <= NAMED;
  const several = `${isAll ? "The" : "Some"} winning moves are: ${winning.slice(0, NAMED).join("; ")}.`;
  const single = turn.best ? turn.hint : "There is no move.";
  const words = `${turn.verdict} ${winning.length > 1 ? several : single}`;
  if (!turn.more_moves) return words + (turn.moves.some(isSplit) ? FORK : "");
  return `${words} It has too many moves to outline${turn.marks_all_wins ? " those that lose" : ""} in full.`;
}

/**
 * The moves that get arrows at first: all if they are few, and else those that win. Of splits it is only one.
 * @param {Move[]} moves
 */
function firstDrawn(moves) {
  const winning = moves.filter((move) => move.wins);
  if (moves.some(isSplit)) return [...winning, ...moves].slice(0, 1);
  return moves.length <= ARROWS ? moves : winning.slice(0, ARROWS);
}

/**
 * A menu of the moves to draw, the winning ones first. There is none if all are drawn.
 * @param {Move[]} moves
 */
function picker(moves) {
  if (moves.length === drawn.length) return [];
  const singles = moves.toSorted((a, b) => Number(b.wins) - Number(a.wins));
  const choices = singles.map((move) => ({ text: move.wins ? `${move.label} (wins)` : move.label, moves: [move] }));
  if (drawn.length !== 1) choices.unshift({ text: drawn.length ? "winning moves" : "no move", moves: drawn });
  const select = make("select", {}, ...choices.map(({ text }) => make("option", {}, text)));
  select.addEventListener("change", () => {
    drawn = choices[select.selectedIndex]?.moves ?? [];
    drawMarks();
  });
  return [make("label", {}, "Draw ", select)];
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
 * Shows the moves of one position, in words and as arrows, and offers to play from it and to prove its outcome.
 * @param {Game} game
 * @param {string} position
 */
async function choose(game, position) {
  setBusy("picture-section", true);
  const reply = await ask("turn", { ...game, position }, "chosen");
  setBusy("picture-section", false);
  chosen = "error" in reply ? null : reply.turn;
  drawn = firstDrawn(chosen?.moves ?? []);
  const name = chosen && chosen.words !== position ? `${position}: ${chosen.words}` : position;
  const words = "error" in reply ? sentence(reply.error.message) : describe(reply.turn);
  part("chosen").replaceChildren(make("b", {}, `Position ${name}. `), ...rich(words));
  const prove = chosen?.points ? [] : [button("Prove it", () => concludeFor(game, position))];
  part("from-here").replaceChildren(button("Play from here", () => playFrom(position)), ...prove, ...picker(chosen?.moves ?? []));
  drawMarks();
  scrollToCell(position);
}

/**
 * What a winner means, in a picture of this kind.
 * @param {Picture} picture
 * @param {Winner} winner
 * @param {string} mover
 */
function meaningOf({ is_for_both_sides }, winner, mover) {
  if (is_for_both_sides || winner === "draw") return FOR_BOTH_SIDES[winner][1];
  return `${mover.replace("The", "the")} ${winner === "second" ? "loses" : "wins"}`;
}

/**
 * Makes the button of one cell, and enters it in `buttons`. In a grid the axes name the position, so the button does not.
 * @param {Game} game
 * @param {Picture} picture
 * @param {Cell} cell
 * @param {string} mover
 */
function buttonFor(game, picture, { position, winner, value }, mover) {
  const valueWords = value === null ? "" : `${value} is the ${picture.value_name}; `;
  const ariaLabel = `${position}: ${valueWords}${meaningOf(picture, winner, mover)}`;
  const note = picture.is_for_both_sides ? FOR_BOTH_SIDES[winner][0] : `${value ?? ""}`;
  const face = picture.axes ? [make("span", {}, note)] : [make("span", {}, position), " ", make("small", {}, note)];
  const cell = make("button", { className: `cell ${winner}`, ariaLabel, title: ariaLabel, onclick: () => choose(game, position) }, ...face);
  buttons.set(position, cell);
  return cell;
}

/**
 * A number on an axis or, with no text, a gap.
 * @param {string | number} text
 */
const label = (text, className = "") => make("span", { ariaHidden: "true", className }, String(text));

/**
 * The cells of a grid, with a number above each column and before each row.
 * @param {HTMLElement[]} cells row by row
 * @param {number} columns
 */
function withAxes(cells, columns) {
  const top = cells.slice(0, columns).map((_, column) => label(column));
  /** @type {HTMLElement[]} */
  const elements = [label("", "row-number"), ...top];
  for (const [index, cell] of cells.entries()) {
    if (index % columns === 0) elements.push(label(index / columns, "row-number"));
    elements.push(cell);
  }
  return elements;
}

/**
 * Gives the legend a key for each kind of cell that the picture has.
 * @param {Picture} picture
 * @param {string} mover
 */
function showKeys(picture, mover) {
  const winners = /** @type {Winner[]} */ (["second", "first", "left", "right", "draw"]);
  const shown = winners.filter((winner) => picture.cells.some((cell) => cell?.winner === winner));
  const keys = shown.map((winner) => {
    const letters = picture.is_for_both_sides ? `${FOR_BOTH_SIDES[winner][0]}: ` : "";
    return make("li", {}, make("span", { className: `key ${winner}` }), ` ${letters}${sentence(meaningOf(picture, winner, mover))}`);
  });
  part("keys").replaceChildren(...keys);
}

/**
 * Puts the cells of a picture on the page, with their legend and caption.
 * @param {Game} game
 * @param {Picture} picture
 * @param {string} mover
 */
function layOut(game, picture, mover) {
  const { axes, columns, cells, caption, start } = picture;
  const cellButtons = cells.map((cell) => cell && buttonFor(game, picture, cell, mover));
  navigateByArrowKeys(cellButtons, columns, buttons.get(start?.cell ?? "") ?? cellButtons.find(Boolean));
  const elements = cellButtons.map((cell) => cell ?? label(""));
  const stripClass = columns > ROOMY_COLUMNS ? "dense" : "";
  part("cells").className = axes ? "dense plane" : stripClass;
  part("cells").style.setProperty("--columns", String(axes ? columns + 1 : columns));
  part("cells").replaceChildren(...(axes ? withAxes(elements, columns) : elements));
  showKeys(picture, mover);
  const hasValues = cells.some((cell) => cell && cell.value !== null);
  const values = hasValues ? `The ${axes ? "" : "small "}number is the ${picture.value_name}.` : "";
  const side = game.right_first ? "Right" : "Left";
  const arrows = picture.is_for_both_sides ? ` The arrows are ${side}'s moves, which win if they end on ${side[0]} or 2nd.` : "";
  part("caption").textContent = `${caption} ${values} Choose one to see its moves.${arrows}`;
}

/**
 * Shows the small positions of a game, or hides the section if there are none.
 * @param {Game | null} game
 * @param {string} mover
 */
export async function showPicture(game, mover) {
  const reply = game ? await ask("picture", game) : { picture: null };
  const picture = "error" in reply ? null : reply.picture;
  buttons.clear();
  chosen = null;
  drawn = [];
  for (const id of ["chosen", "from-here"]) part(id).replaceChildren();
  part("picture-section").hidden = !picture;
  setStale(part("picture-section"), false);
  if (game && picture) layOut(game, picture, mover);
  drawMarks();
  if (game && picture?.start) choose(game, picture.start.cell);
  return picture;
}

/** Brings the hint to scroll sideways, and the arrows, in step with the picture's size. */
function fit() {
  part("sideways").hidden = part("scroll").scrollWidth <= part("scroll").clientWidth;
  drawMarks();
}

const sizes = new ResizeObserver(fit);
sizes.observe(part("board"));
sizes.observe(part("scroll"));
watchPlay((turn) => {
  inPlay = turn?.parts ?? [];
  drawMarks();
});
