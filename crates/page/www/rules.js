// The box for the rules, with the mark on a fault, and the boxes for the parameters.

import { field, find, make, part, sentence } from "./dom.js";

/** @import { Fault, Game } from "./ask.js" */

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
 * Puts in other rules as if they were typed, so that the browser's own undo takes them out again.
 * @param {string} rules
 */
export function typeOver(rules) {
  const focused = document.activeElement;
  box.focus({ preventScroll: true });
  box.select();
  document.execCommand("insertText", false, rules);
  if (focused instanceof HTMLSelectElement) focused.focus();
  setGame({ rules, params: {}, right_first: false });
}

/**
 * Shows a fault's message and marks its place in the rules. `null` takes both away.
 * @param {Fault | null} fault
 */
export function mark(fault) {
  const text = `${box.value} `;
  const [start, end] = fault?.span ?? [0, 0];
  const stop = fault?.span ? Math.max(end, start + 1) : 0;
  part("marked").replaceChildren(text.slice(0, start), make("mark", {}, text.slice(start, stop)), text.slice(stop));
  part("fault").textContent = sentence(fault?.message ?? "");
  box.ariaInvalid = String(fault !== null);
}

/**
 * The labelled box for one parameter. It sends an `input` event up to the holder of all of them.
 * @param {string} name
 */
function paramBox(name) {
  const input = make("input", { size: 10, name, value: params[name], placeholder: "any value", autocomplete: "off" });
  input.addEventListener("input", () => (params[name] = input.value));
  return make("label", {}, `${name} = `, input);
}

/**
 * Gives each of these parameters a box. Those that had a value keep it.
 * @param {string[]} names
 */
export function showParams(names) {
  params = Object.fromEntries(names.map((name) => [name, Object.hasOwn(params, name) ? (params[name] ?? "") : ""]));
  if (part("params").dataset.names === names.join()) return;
  part("params").dataset.names = names.join();
  part("params").replaceChildren(...names.map(paramBox));
}

/** The parameters that have no value. */
export const openNames = () => Object.keys(params).filter((name) => !params[name]?.trim());
