// What is known of the game, its proof, and the ruling on the reader's own hypothesis.

import { addressOf, field, make, part, sentence, warned } from "./dom.js";
import { ask } from "./server.js";

/** @import { Game, Pattern, Proof } from "./server.js" */

const BADGES = { proved: "✓ Proved", computed: "Partial", conjectured: "? Conjectured", unknown: "Unknown", false: "✗ False" };

/**
 * @param {keyof BADGES} status
 * @param {string} note
 * @param {string} statement
 */
function finding(status, note, statement) {
  const badge = make("span", { className: "badge" }, BADGES[status]);
  return make(
    "div",
    { className: `finding ${status}` },
    make("p", {}, badge, make("span", { className: "quiet" }, note)),
    make("p", { className: statement.length > 130 ? "statement long" : "statement" }, sentence(statement).replaceAll(" mod ", "\u00a0mod\u00a0")),
  );
}

/**
 * @param {string} subject
 * @param {Pattern} pattern
 */
function patternOf(subject, { status, statement, held_below, up_to }) {
  const notes = {
    proved: "for every position; the checker accepted it",
    computed: `only up to heap ${up_to}; the checker accepted that much`,
    conjectured: `not proved; it held below ${held_below}`,
    unknown: "no pattern was found",
  };
  return finding(status, `${subject}: ${notes[status]}`, statement);
}

/** @param {Proof | null} proof */
function showProof(proof) {
  part("proof-section").hidden = !proof;
  if (!proof) return;
  // The library writes this markup, and escapes all that comes from the rules.
  part("proof").innerHTML = proof.html;
  /** @type {(label: string, download: string, text: string) => HTMLElement} */
  const link = (label, download, text) => make("a", { download, href: addressOf(download, text, "text/plain") }, label);
  part("downloads").replaceChildren(
    link("↓ Certificate", "certificate.json", proof.certificate),
    proof.lean ? link("↓ Lean file", "theorem.lean", proof.lean) : make("span", { className: "quiet", title: proof.no_lean ?? "" }, "No Lean file for this theorem"),
  );
}

/** @param {Game} game */
export async function showTheorem(game) {
  part("theorem").replaceChildren(make("p", { className: "quiet" }, "Looking for a pattern…"));
  part("ruling").replaceChildren();
  showProof(null);
  const reply = await ask("theorem", game);
  if ("error" in reply) {
    part("theorem").replaceChildren(make("p", { className: "fault" }, sentence(reply.error.message)));
    return;
  }
  const { outcomes, values, quotient, canonical, proof } = reply;
  const findings = [patternOf("Outcomes", outcomes)];
  for (const [subject, pattern] of Object.entries({ "Nim-values": values, Sums: quotient, "Canonical forms": canonical })) {
    if (pattern && pattern.status !== "unknown") findings.push(patternOf(subject, pattern));
  }
  part("theorem").replaceChildren(...findings);
  showProof(proof);
}

/** @param {Game} game */
export async function testClaim(game) {
  part("ruling").replaceChildren("Testing…");
  const reply = await ask("claim", { ...game, claim: field("claim").value });
  if (!("error" in reply)) {
    part("ruling").replaceChildren(finding("proved", "for every position", reply.statement), ...warned(reply.warnings));
  } else if (reply.error.refuted) {
    const lines = reply.error.message.split("\n");
    part("ruling").replaceChildren(finding("false", sentence(lines.pop() ?? ""), lines.join("\n")));
  } else {
    part("ruling").replaceChildren(make("p", { className: "fault" }, sentence(reply.error.message)));
  }
}
