// Draws a position as stones in rows, coins in a line or stones on stairs, on which a move can be clicked.

import { make, navigateByArrowKeys, part } from "./dom.js";

/** @import { Move, Row, Stretch, Turn } from "./replies.js" */

/**
 * One way to make a move on the board.
 * @typedef {{label: string, to: string, taken: Stretch[]}} Option
 * @typedef {{options: Option[], choose: (options: Option[]) => void}} Offered
 */

/** A list with more entries than this is not drawn. */
const MAX_ENTRIES = 200;

/**
 * For each row, the elements of its stones. A coin is a row of one.
 * @type {HTMLElement[][]}
 */
let pieces = [];

/**
 * The ways to make a move by clicking.
 * @param {Move} move
 * @returns {Option[]}
 */
export const optionsOf = (move) => move.ways.map(({ label, to, taken }) => ({ label: label ?? move.label, to: to ?? move.to, taken }));

/**
 * Gives a class to just the pieces that are taken. Where a row is only split, that is the piece after the split.
 * @param {string} className
 * @param {Stretch[]} taken
 */
export function highlight(className, taken) {
  for (const piece of pieces.flat()) piece.classList.remove(className);
  for (const { row, start, end } of taken) {
    for (const piece of pieces[row]?.slice(start, Math.max(end, start + 1)) ?? []) piece.classList.add(className);
  }
}

/**
 * A stone or a coin. If the player is offered any move on the board, it is a button for those that start at it.
 * @param {Offered} offered
 * @param {{row: number, place: number, className: string, face: string}} piece
 */
function pieceFor({ options, choose }, { row, place, className, face }) {
  if (options.length === 0) return make("span", { className }, face);
  const here = options.filter(({ taken }) => taken.some((stretch) => stretch.row === row && stretch.start === place));
  const moves = here.map(({ label }) => label).join(", or ") || "no move";
  const ariaLabel = face ? `${face}: ${moves}` : moves;
  const piece = make("button", { className: here.length ? `${className} legal` : className, ariaLabel, title: moves }, face);
  piece.addEventListener("pointerenter", ({ pointerType }) => highlight("going", pointerType === "mouse" ? (here[0]?.taken ?? []) : []));
  piece.addEventListener("pointerleave", () => highlight("going", []));
  piece.addEventListener("click", () => choose(here));
  return piece;
}

/**
 * Makes pieces one stop for the Tab key, at the last that has a move.
 * @param {HTMLElement[]} line
 */
function linkPieces(line) {
  const buttons = line.filter((piece) => piece instanceof HTMLButtonElement);
  navigateByArrowKeys(buttons, 1, buttons.findLast((piece) => piece.classList.contains("legal")));
}

/**
 * The stones of one row.
 * @param {Offered} offered
 * @param {number} row
 * @param {number | null} count
 */
function stonesOf({ options, choose }, row, count) {
  if (count === null) return make("span", { className: "quiet" }, "Not drawn");
  const offered = { options: options.filter(({ taken }) => taken.some((stretch) => stretch.row === row)), choose };
  const stones = Array.from({ length: count }, (_, place) => pieceFor(offered, { row, place, className: "stone", face: "" }));
  pieces[row] = stones;
  linkPieces(stones);
  return make("div", { className: "stones" }, ...stones);
}

/**
 * @param {Offered} offered
 * @param {[number, Row][]} rows
 */
function asStones(offered, rows) {
  const lines = rows.flatMap(([index, { label, place, stones }]) => [
    make("b", {}, ...(place ? [make("small", {}, `${place}: `)] : []), label),
    stonesOf(offered, index, stones),
  ]);
  return make("div", { className: "heaps" }, ...lines);
}

/**
 * @param {Offered} offered
 * @param {[number, Row][]} rows
 */
function asCoins(offered, rows) {
  const coins = rows.map(([row, { label }]) => pieceFor(offered, { row, place: 0, className: "coin", face: label }));
  rows.forEach(([row], index) => (pieces[row] = coins.slice(index, index + 1)));
  linkPieces(coins);
  return make("div", { className: "coins" }, ...coins);
}

/**
 * @param {Offered} offered
 * @param {[number, Row][]} rows
 */
function asStairs(offered, rows) {
  /** @param {HTMLElement} load @param {string} name @param {string} label @param {number} level */
  function step(load, name, label, level) {
    const slab = make("div", { className: "slab" }, make("b", {}, label), make("small", {}, name));
    slab.style.setProperty("--level", String(level));
    return make("div", { className: "step" }, load, slab);
  }
  const steps = rows.map(([row, { label, place, level, stones }]) => step(stonesOf(offered, row, stones), place ?? "", label, level));
  // Where stones leave the game from the lowest step, the floor holds none.
  if (rows.every(([, { level }]) => level > 0)) {
    const floor = step(make("div", {}), "floor", "", 0);
    steps.splice(rows[0]?.[1].level === 1 ? 0 : steps.length, 0, floor);
  }
  return make("div", { className: "stairs", tabIndex: 0, role: "group", ariaLabel: "The stairs" }, ...steps);
}

/**
 * Draws a position, or with `null` nothing.
 * @param {Turn | null} turn
 * @param {Offered} offered
 */
export function drawBoard(turn, offered) {
  pieces = [];
  const rows = [...(turn?.rows ?? []).entries()];
  const drawList = { coins: asCoins, stairs: asStairs, stones: asStones }[turn?.board ?? "stones"];
  const entries = rows.filter(([, { is_entry }]) => is_entry);
  const numbers = rows.filter(([, { is_entry }]) => !is_entry);
  const lists = entries.length > MAX_ENTRIES ? [] : [...Map.groupBy(entries, ([, row]) => row.part).values()];
  // Where a part has several numbers, each part is a block of its own.
  const parts = [...Map.groupBy(numbers, ([, row]) => row.part).values()];
  const blocks = parts.length < numbers.length ? parts : [numbers].filter((all) => all.length > 0);
  part("heaps").replaceChildren(...lists.map((list) => drawList(offered, list)), ...blocks.map((block) => asStones(offered, block)));
}

/** Whether the board has anything to click. */
export const hasLegalPiece = () => pieces.flat().some((piece) => piece.classList.contains("legal"));
