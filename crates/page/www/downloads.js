// Files to download, named after their game.

import { make } from "./dom.js";

/** @import { Game } from "./replies.js" */

/** A name is cut after so many characters, so that it stays easy to read. */
const MAX_NAME = 40;

/** The name of the current game's files, without their endings. */
let stem = "game";

/**
 * For each ending, the address of the last file that was offered.
 * @type {Map<string, string>}
 */
const addresses = new Map();

/**
 * A hash of 32 bits, in letters and digits.
 * @param {string} text
 */
function checksumOf(text) {
  let sum = 0;
  for (const character of text) sum = (Math.imul(sum, 31) + (character.codePointAt(0) ?? 0)) >>> 0;
  return sum.toString(36);
}

/**
 * Names the files after this game. Names that leave something out end in a checksum, so that two games do not get the same one.
 * @param {Game} game
 * @param {string | undefined} classic
 */
export function nameFiles({ rules, params, right_first }, classic) {
  const values = Object.entries(params).filter(([, value]) => value.trim());
  const title = classic ?? rules.replace(/#.*/g, "");
  const text = [title, ...values.flat(), right_first ? "right first" : ""].join(" ").trim();
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? ["game"];
  const name = words.join("-").slice(0, MAX_NAME);
  const isWhole = text === classic || (/^take \d+(, \d+)*$/.test(text) && text.length < MAX_NAME);
  stem = isWhole ? name : `${name}-${checksumOf(text)}`;
}

/**
 * A link that downloads this text as a file. It takes the place of the last link for that purpose.
 * @param {string} label
 * @param {string} ending
 * @param {string} text
 * @param {string} [purpose]
 */
export function download(label, ending, text, purpose = ending) {
  URL.revokeObjectURL(addresses.get(purpose) ?? "");
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  addresses.set(purpose, href);
  return make("a", { download: `${stem}.${ending}`, href }, `↓ ${label}`);
}

/**
 * A button that copies a text, and says whether it could.
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(label, text) {
  const button = make("button", { type: "button", ariaLive: "polite" }, label);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "✓ Copied";
    } catch {
      button.textContent = "The browser does not allow copying";
    }
  });
  button.addEventListener("blur", () => (button.textContent = label));
  return button;
}
