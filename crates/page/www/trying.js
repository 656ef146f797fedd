// "Try first": the answers stay covered, so that a student can play and guess before seeing them.

import { amendAddress } from "./address.js";
import { field, goTo, part } from "./dom.js";
import { copyButton } from "./downloads.js";

export const isTrying = () => field("try-first").checked;

/**
 * Covers or uncovers the answers. The style sheet hides each element of the class `spoiler`.
 * @param {boolean} try_first
 */
export function setTrying(try_first) {
  field("try-first").checked = try_first;
  document.body.classList.toggle("trying", try_first);
}

/** @param {boolean} try_first */
function choose(try_first) {
  setTrying(try_first);
  amendAddress({ try_first });
}

field("try-first").addEventListener("change", () => choose(isTrying()));
part("reveal").addEventListener("click", () => {
  choose(false);
  goTo("theorem-section");
});
part("sharing").append(copyButton("Copy link", () => location.href));
