// The box for the rules, with the mark on a fault, and the boxes and sliders for the parameters.

import { field, find, make, part } from "./dom.js";
import { faultWords, unmarkBoxes } from "./faults.js";

/** @import { Fault, Game, Parameter } from "./replies.js" */

/** A slider reaches at least this far, and twice as far as the value that was typed. */
const SLIDER_REACH = 20;
/** A value that a slider can show. A set, a formula or a huge number has none. */
const SLIDABLE = /^\s*\d{0,6}\s*$/;

export const box = find("rules", HTMLTextAreaElement);
/** @type {Record<string, string>} */
let params = {};

/**
 * The game as the boxes have it now.
 * @returns {Game}
 */
export const game = () => ({ rules: box.value, params: { ...params }, right_first: field("right-first").checked });

/**
 * Puts a game into the boxes. Those for its parameters follow at the next `showParams`.
 * @param {Game} game
 */
export function setGame(game) {
  if (box.value !== game.rules) box.value = game.rules;
  params = { ...game.params };
  delete part("params").dataset.names;
  field("right-first").checked = game.right_first;
}

/**
 * Shows a fault's message, and marks its box and its place in the rules. `null` takes those away.
 * @param {Fault | null} fault
 */
export function mark(fault) {
  const text = `${box.value} `;
  const [start, end] = fault?.span ?? [0, 0];
  const stop = fault?.span ? Math.max(end, start + 1) : 0;
  part("marked").replaceChildren(text.slice(0, start), make("mark", {}, text.slice(start, stop)), text.slice(stop));
  unmarkBoxes(part("rules-section"));
  part("fault").replaceChildren(...(fault ? faultWords(fault, box) : []));
}

/**
 * A slider that stays in step with the box of a parameter.
 * @param {string} name
 * @param {HTMLInputElement} input
 */
function sliderFor(name, input) {
  const slider = make("input", { type: "range", min: "1", ariaLabel: `Slider for ${name}` });
  const follow = () => {
    slider.hidden = !SLIDABLE.test(input.value);
    slider.max = String(Math.max(SLIDER_REACH, 2 * Number(input.value) || 0));
    slider.value = String(Number(input.value) || 1);
  };
  follow();
  input.addEventListener("input", follow);
  slider.addEventListener("input", () => (params[name] = input.value = slider.value));
  return slider;
}

/**
 * The controls for one parameter. They send an `input` event up to the holder of all of them.
 * @param {Parameter} parameter
 */
function controlsFor({ name, is_array, is_open }) {
  const openHint = is_array ? "such as: 3, 1, 4" : "any value";
  const placeholder = is_open ? openHint : "as in the rules";
  const input = make("input", { id: `param-${name}`, size: 14, value: params[name], placeholder, autocomplete: "off" });
  input.addEventListener("input", () => (params[name] = input.value));
  const slider = is_array ? [] : [sliderFor(name, input)];
  return make("div", { className: "controls" }, make("label", {}, `${name} = `, input), ...slider);
}

/**
 * Gives each of these parameters its controls. Those that had a value keep it, and the values of all others are dropped.
 * @param {Parameter[]} parameters
 */
export function showParams(parameters) {
  params = Object.fromEntries(parameters.map(({ name }) => [name, Object.hasOwn(params, name) ? (params[name] ?? "") : ""]));
  if (part("params").dataset.names === JSON.stringify(parameters)) return;
  part("params").dataset.names = JSON.stringify(parameters);
  part("params").replaceChildren(...parameters.map(controlsFor));
}

/**
 * The names of those of the parameters that have no value, in the rules or in their box.
 * @param {Parameter[]} parameters
 */
export const openNames = (parameters) => parameters.filter(({ name, is_open }) => is_open && !params[name]?.trim()).map(({ name }) => name);
