// The address holds the rules and the game in play, so that it can be reloaded and shared.

import { part } from "./dom.js";

/** @import { Game } from "./ask.js" */

/**
 * @typedef {{from: string, you_start: boolean, as_right: boolean, moves: string[]}} Match
 * @typedef {Game & {match: Match | null}} Place
 */

const STONES = "take 2, 3, 5";

/** @returns {Place} */
export function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const params = address.getAll("param").map((param) => [param.split("=")[0], param.split("=").slice(1).join("=")]);
  const from = address.get("from");
  const [you_start, as_right] = [address.get("starts") !== "lastmove", address.get("you") === "right"];
  return {
    rules: address.get("rules") ?? STONES,
    params: Object.fromEntries(params),
    right_first: address.get("first") === "right",
    match: from === null ? null : { from, you_start, as_right, moves: address.getAll("move") },
  };
}

/** @param {Place} place */
function hashOf({ rules, params, right_first, match }) {
  const address = new URLSearchParams({ rules });
  Object.entries(params).forEach(([name, value]) => value && address.append("param", `${name}=${value}`));
  if (right_first) address.set("first", "right");
  if (match) address.set("from", match.from);
  if (match && !match.you_start) address.set("starts", "lastmove");
  if (match?.as_right) address.set("you", "right");
  match?.moves.forEach((move) => address.append("move", move));
  return `#${address}`;
}

/** @param {Partial<Place>} change */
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
