// Arrows between the cells of the pattern. They pass under the numbers, so they hide none.

import { find } from "./dom.js";

/** How far an arrow along a row is pulled aside, in radii of a cell, so that it arches through the gap above. */
const ARCH = 2.9;
/** An arrow ends so many pixels short of a cell, so that it does not touch the rim. */
const RIM_GAP = 2;
/** The arrows of a split have one stem, which ends in a dot so many radii from the centre of its cell. */
const STEM = 1.55;
const DOT_RADIUS = 4;

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{targets: HTMLElement[], wins: boolean}} Arrow a move, with the cell of each heap that it leaves
 */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {HTMLElement} cell */
const centreOf = (cell) => ({ x: cell.offsetLeft + cell.offsetWidth / 2, y: cell.offsetTop + cell.offsetHeight / 2 });

/**
 * The control point of the curve between two different points.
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
  const share = (radius + RIM_GAP) / (Math.hypot(toward.x - x, toward.y - y) || 1);
  return `${x + share * (toward.x - x)} ${y + share * (toward.y - y)}`;
}

/**
 * The shapes for one move: a curve to its cell or, for a split, a stem that forks.
 * @param {HTMLElement} from
 * @param {Arrow} arrow
 */
function shapesOf(from, { targets, wins }) {
  const radius = from.offsetWidth / 2;
  const start = centreOf(from);
  const isSplit = targets.length > 1;
  // The fork lies in the gap at the cell's upper left corner.
  const fork = { x: start.x - (STEM * radius) / Math.SQRT2 - RIM_GAP, y: start.y - (STEM * radius) / Math.SQRT2 - RIM_GAP };
  const className = wins ? "winning" : "";
  const curves = [...new Set(targets)].filter((cell) => cell !== from).map((cell) => {
    const end = centreOf(cell);
    const control = controlPoint(isSplit ? fork : start, end, radius);
    const source = isSplit ? `${start.x} ${start.y} L${fork.x} ${fork.y}` : rimPoint(start, radius, control);
    return shape("path", { class: className, d: `M${source} Q${control.x} ${control.y} ${rimPoint(end, radius, control)}` });
  });
  return isSplit ? [...curves, shape("circle", { cx: fork.x, cy: fork.y, r: DOT_RADIUS })] : curves;
}

/**
 * Draws these moves from a cell, in the place of those before. A cell that is not on show has none.
 * @param {HTMLElement | undefined} from
 * @param {Arrow[]} arrows
 */
export function drawArrows(from, arrows) {
  const shapes = from?.offsetWidth ? arrows.flatMap((arrow) => shapesOf(from, arrow)) : [];
  find("paths", SVGGElement).replaceChildren(...shapes);
}
