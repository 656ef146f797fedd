// Files to download, named after their game.

import { addressOf, make } from "./dom.js";

/** @import { Game } from "./ask.js" */

let stem = "game";

/**
 * Names that leave something out end in a checksum, so that two games do not get the same one.
 * @param {Game} game
 * @param {string | undefined} classic
 */
export function nameFiles({ rules, params, right_first }, classic) {
  const values = Object.entries(params).filter(([, value]) => value.trim());
  const text = [classic ?? rules.replace(/#.*/g, ""), ...values.flat(), right_first ? "right first" : ""].join(" ").trim();
  const words = (text.toLowerCase().match(/[a-z0-9]+/g) ?? ["game"]).join("-").slice(0, 40);
  const isWhole = text === classic || (/^take \d+(, \d+)*$/.test(text) && text.length < 40);
  const checksum = [...text].reduce((sum, character) => (Math.imul(sum, 31) + (character.codePointAt(0) ?? 0)) >>> 0, 0);
  stem = isWhole ? words : `${words}-${checksum.toString(36)}`;
}

/**
 * @param {string} label
 * @param {string} ending
 * @param {string} text
 */
export const download = (label, ending, text) =>
  make("a", { download: `${stem}.${ending}`, href: addressOf(ending, text, "text/plain") }, `↓ ${label}`);
