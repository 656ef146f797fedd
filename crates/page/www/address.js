// The address holds the rules and the game in play, so that it can be reloaded and shared. The browser's history keeps what
// was typed into the forms.

import { part } from "./dom.js";

/** @import { Game } from "./replies.js" */

/**
 * @typedef {{from: string, you_start: boolean, as_right: boolean, moves: string[]}} Match
 * @typedef {Game & {match: Match | null, try_first: boolean}} Place
 */

/** The game of an address that names none. */
const DEFAULT_RULES = "take 2, 3, 5";

/**
 * Splits `name=value` at its first equals sign.
 * @param {string} param
 */
function nameAndValue(param) {
  const [name, ...pieces] = param.split("=");
  return [name, pieces.join("=")];
}

/** @returns {Place} */
export function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const params = address.getAll("param").map(nameAndValue);
  const from = address.get("from");
  const you_start = address.get("starts") !== "lastmove";
  const as_right = address.get("you") === "right";
  return {
    rules: address.get("rules") ?? DEFAULT_RULES,
    params: Object.fromEntries(params),
    right_first: address.get("first") === "right",
    try_first: address.get("try") === "first",
    match: from === null ? null : { from, you_start, as_right, moves: address.getAll("move") },
  };
}

/**
 * The end of the address, from `#` on, that `readAddress` reads as this place.
 * @param {Place} place
 */
function hashOf({ rules, params, right_first, try_first, match }) {
  const address = new URLSearchParams({ rules });
  for (const [name, value] of Object.entries(params)) {
    if (value) address.append("param", `${name}=${value}`);
  }
  if (right_first) address.set("first", "right");
  if (try_first) address.set("try", "first");
  if (match) {
    address.set("from", match.from);
    if (!match.you_start) address.set("starts", "lastmove");
    if (match.as_right) address.set("you", "right");
    for (const move of match.moves) address.append("move", move);
  }
  return `#${address}`;
}

/**
 * Changes a part of the address, with no new entry in the browser's history.
 * @param {Partial<Place>} change
 */
export function amendAddress(change) {
  history.replaceState(history.state, "", hashOf({ ...readAddress(), ...change }));
}

/** The boxes and menus whose contents the address does not hold. */
function formControls() {
  const controls = [...document.querySelectorAll("form.kept input, form.kept select")];
  return controls.filter((control) => control instanceof HTMLInputElement || control instanceof HTMLSelectElement);
}

/** @param {HTMLInputElement | HTMLSelectElement} control */
const contentOf = (control) => (control instanceof HTMLInputElement && control.type === "checkbox" ? control.checked : control.value);

/** Whether anything has been typed into the forms. */
export function hasTypedForms() {
  return formControls().some((control) => control instanceof HTMLInputElement && contentOf(control));
}

/** Empties the forms, and fills in what they held when this entry of the history was left. */
export function restoreForms() {
  document.querySelectorAll("form").forEach((form) => form.reset());
  for (const control of formControls()) {
    const content = history.state?.forms?.[control.id];
    if (typeof content === "string") control.value = content;
    else if (control instanceof HTMLInputElement) control.checked = content === true;
  }
}

/**
 * As `amendAddress`, but Back then leads to the address and the forms as they were.
 * @param {Partial<Place>} change
 */
export function leaveFor(change) {
  const forms = Object.fromEntries(formControls().map((control) => [control.id, contentOf(control)]));
  history.replaceState({ forms }, "");
  history.pushState(null, "", hashOf({ ...readAddress(), ...change }));
  part("back").hidden = false;
}
