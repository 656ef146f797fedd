// "Try first": the answers stay covered, so that a student can play and guess before seeing them.

import { amendAddress, readAddress } from "./address.js";
import { field, goTo, part } from "./dom.js";
import { copyButton } from "./downloads.js";

/** Whether the reader wants each further game covered. To reveal the answers to one game does not change that. */
let isWanted = false;

export const isTrying = () => field("try-first").checked;

/**
 * Covers or uncovers the answers. The style sheet hides each element of the class `spoiler`.
 * @param {boolean} try_first
 */
function setTrying(try_first) {
  field("try-first").checked = try_first;
  document.body.classList.toggle("trying", try_first);
  if (try_first !== readAddress().try_first) amendAddress({ try_first });
}

/** Covers the answers to a game that has just been opened, if its address or the reader asks for that. */
export function coverIfWanted() {
  isWanted ||= readAddress().try_first;
  setTrying(isWanted);
}

field("try-first").addEventListener("change", () => {
  isWanted = isTrying();
  setTrying(isWanted);
});
part("reveal").addEventListener("click", () => {
  setTrying(false);
  goTo("theorem-section");
});
part("sharing").append(copyButton("Copy link", () => location.href));
