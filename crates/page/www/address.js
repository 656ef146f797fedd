// The address holds the rules and the game in play, so that it can be reloaded and shared.

import { part } from "./dom.js";

/** @import { Game } from "./ask.js" */

/**
 * @typedef {{from: string, you_start: boolean, as_right: boolean, moves: string[]}} Match
 * @typedef {Game & {match: Match | null}} Place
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
    match: from === null ? null : { from, you_start, as_right, moves: address.getAll("move") },
  };
}

/**
 * The end of the address, from `#` on, that `readAddress` reads as this place.
 * @param {Place} place
 */
function hashOf({ rules, params, right_first, match }) {
  const address = new URLSearchParams({ rules });
  for (const [name, value] of Object.entries(params)) {
    if (value) address.append("param", `${name}=${value}`);
  }
  if (right_first) address.set("first", "right");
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
  history.replaceState(null, "", hashOf({ ...readAddress(), ...change }));
}

/**
 * As `amendAddress`, but Back then leads to the address as it was.
 * @param {Partial<Place>} change
 */
export function leaveFor(change) {
  history.pushState(null, "", hashOf({ ...readAddress(), ...change }));
  part("back").hidden = false;
}
