// What is known of the game.

import { ask } from "./ask.js";
import { field, finding, make, menu, part, quiet, setBusy, setStale } from "./dom.js";
import { complaint } from "./faults.js";
import { showProof } from "./proof.js";

/** @import { Fault, Game, Kind, Pattern } from "./replies.js" */

/** A formula of so many characters is too long to edit in one line, so it is not offered. */
const LONG_FORMULA = 200;

/** @type {Record<string, string>} */
const GLOSSES = {
  "Nim-values": "With several heaps, the player to move loses exactly when the XOR of their nim-values is 0.",
  Sums: "A quotient is a multiplication table that says who wins with several heaps.",
  "Canonical forms": "A canonical form is what a heap is worth in a game with several heaps.",
};

/**
 * What the page says of the outcomes.
 * @type {Pattern | null}
 */
export let stated = null;

/**
 * A pattern as a finding, with a note on how far it holds.
 * @param {string} subject
 * @param {Pattern} pattern
 */
function patternOf(subject, { status, statement, held_below, up_to }) {
  const notes = {
    proved: "for every position; the checker accepted it",
    computed: `only up to heap ${up_to}; the checker accepted that much`,
    conjectured: held_below ? `not proved; it held below ${held_below}` : "not proved",
    unknown: "",
  };
  return finding(status, `${subject}: ${notes[status]}`, statement);
}

/**
 * What to show where no pattern of the outcomes was found.
 * @param {Pattern} outcomes
 * @param {Kind} kind
 * @param {string[]} open the parameters without a value
 * @param {boolean} isOutOfTime whether the search was stopped, and did not end by itself
 */
function unknown(outcomes, kind, open, isOutOfTime) {
  if (kind.scored) return [quiet("A game with a score gets no theorem. Ask who wins a position, and by how much, or play it.")];
  const advice = open.length
    ? `Nothing was found that holds for every value of ${open.join(" and ")}. Type a value below the rules.`
    : "Single positions are still worked out exactly.";
  if (!isOutOfTime && open.length === 0) return [finding("unknown", "Outcomes", outcomes.statement), quiet(advice)];
  const statement = open.length ? advice : `No pattern was found in the time that this page allows. ${advice}`;
  const details = make("details", {}, make("summary", {}, "What was tried"), quiet(outcomes.statement));
  return [finding("unknown", "Outcomes", statement), details];
}

/**
 * A paragraph with the formula, and a button that copies it into the box for a hypothesis.
 * @param {string} formula
 */
function offerFormula(formula) {
  const onclick = () => {
    field("claim").value = formula;
    menu("direction").value = "exactly";
    field("claim").dispatchEvent(new Event("input", { bubbles: true }));
    field("claim").focus();
  };
  const edit = make("button", { className: "link", onclick }, "Edit as my hypothesis");
  return make("p", { className: "quiet" }, "As a formula: ", make("code", {}, formula), " ", edit);
}

/**
 * Looks for the game's patterns, and shows them with their proof. Returns a fault that has its place in the rules.
 * @param {Game} game
 * @param {Kind} kind
 * @param {string[]} open
 * @returns {Promise<Fault | null>}
 */
export async function showTheorem(game, kind, open) {
  stated = null;
  setBusy("theorem-section", true);
  const reply = await ask("theorem", game);
  if ("error" in reply && reply.error.span) return reply.error;
  setBusy("theorem-section", false);
  setStale(part("theorem-section"), false);
  showProof("error" in reply ? null : reply.certificate);
  if ("error" in reply) {
    part("theorem").replaceChildren(complaint(reply.error));
    return null;
  }
  const { outcomes, values, quotient, canonical, is_out_of_time } = reply;
  const findings = outcomes.status === "unknown" ? unknown(outcomes, kind, open, is_out_of_time) : [patternOf("Outcomes", outcomes)];
  for (const { statement } of outcomes.partly ?? []) findings.push(finding("proved", "Some positions: the checker accepted it", statement));
  // In a partizan game the formula is Left's.
  stated = game.right_first && kind.partizan ? null : outcomes;
  if (stated?.formula && stated.formula.length < LONG_FORMULA) findings.push(offerFormula(stated.formula));
  for (const [subject, pattern] of Object.entries({ "Nim-values": values, Sums: quotient, "Canonical forms": canonical })) {
    if (pattern && pattern.status !== "unknown") findings.push(patternOf(subject, pattern), quiet(GLOSSES[subject] ?? ""));
  }
  part("theorem").replaceChildren(...findings);
  return null;
}
