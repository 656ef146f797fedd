// The proof: of the theorem about all positions, or of who wins one of them.

import { ask } from "./ask.js";
import { button, goTo, part, quiet, setBusy, setStale } from "./dom.js";
import { download } from "./downloads.js";
import { complaint } from "./faults.js";
import { watchPlay } from "./play.js";
import { game } from "./rules.js";

/** @import { Fault, Game, Proof, Turn } from "./replies.js" */

/** A longer position does not fit on a button. */
const MAX_NAMED = 24;

/** That of the theorem about all positions, if there is one. */
let certificate = /** @type {string | null} */ (null);
/** The position that the proof on show is about, if it is about one. */
let subject = /** @type {string | null} */ (null);
/** @type {Turn | null} */
let inPlay = null;

/** Offers the proofs that are not on show: for the position in play, and for all positions. */
function offerOthers() {
  const offers = [];
  const turn = inPlay;
  if (turn && turn.position !== subject) {
    const name = turn.position.length > MAX_NAMED ? "the position in play" : `${turn.position} (in play)`;
    offers.push(button(`Conclude for ${name}`, () => concludeFor({ ...game(), right_first: turn.mover === "Right" }, turn.position)));
  }
  if (subject !== null && certificate !== null) {
    const forAll = () => {
      showProof(certificate);
      goTo("proof-section");
    };
    offers.push(button("Back to all positions", forAll));
  }
  part("other-proofs").replaceChildren(...offers);
}

/**
 * Shows a proof once it has been written, with its files.
 * @param {string | null} position
 * @param {Promise<Proof | {error: Fault}>} written
 */
async function present(position, written) {
  subject = position;
  offerOthers();
  part("proof-section").hidden = false;
  part("proof-heading").textContent = position === null ? "Proof" : `Proof for ${position.length > MAX_NAMED ? "one position" : position}`;
  part("proof").replaceChildren(quiet("Writing the proof…"));
  setStale(part("proof-section"), false);
  setBusy("proof-section", true);
  const reply = await written;
  setBusy("proof-section", false);
  if ("error" in reply) return part("proof").replaceChildren(complaint(reply.error));
  // The library writes this markup, and escapes all that comes from the rules.
  part("proof").innerHTML = reply.html;
  const lean = reply.lean === null ? [] : [download("Lean file", "lean", reply.lean)];
  const handouts = [download("LaTeX", "tex", reply.latex), download("Markdown", "md", reply.markdown)];
  part("downloads").replaceChildren(download("Certificate", "json", reply.certificate), ...lean, ...handouts);
}

/**
 * Offers a theorem's certificate at once, and then shows the proof that is written from it. `null` hides the section.
 * @param {string | null} given
 */
export function showProof(given) {
  certificate = given;
  part("proof-section").hidden = given === null;
  if (given === null) return;
  part("downloads").replaceChildren(download("Certificate", "json", given));
  present(null, ask("proof", { certificate: given }));
}

/**
 * Shows the shortest proof of who wins a position, and scrolls to it.
 * @param {Game} game
 * @param {string} position
 */
export function concludeFor(game, position) {
  part("downloads").replaceChildren();
  present(position, ask("why", { ...game, position }, "proof"));
  goTo("proof-section");
}

watchPlay((turn) => {
  inPlay = turn;
  offerOthers();
});
