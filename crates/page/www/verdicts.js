// The reader's own questions: a position, a hypothesis and a certificate.

import { ask, cancel } from "./ask.js";
import { button, field, finding, make, menu, onSubmit, part, quiet, sentence, warningBlocks } from "./dom.js";
import { complaint, unmarkBoxes } from "./faults.js";
import { playFrom } from "./play.js";
import { concludeFor } from "./proof.js";
import { game } from "./rules.js";
import { stated } from "./theorem.js";

/** @import { Fault, Turn } from "./replies.js" */

/** So many of the moves from a lost counter-example are named. */
const NAMED_MOVES = 6;
/** The checker's own limit. */
const MAX_CERTIFICATE = 64 << 20;

/**
 * Shows what comes of a form, until something in the form is changed.
 * @param {string} form
 * @param {string} holder
 * @param {string} line
 * @param {() => Promise<Node[]>} work
 */
export function answerForm(form, holder, line, work) {
  onSubmit(form, async () => {
    part(holder).replaceChildren(quiet("Working…"));
    part(holder).replaceChildren(...(await work()));
  });
  part(form).addEventListener("input", () => {
    cancel(line);
    unmarkBoxes(part(form));
    part(holder).replaceChildren();
  });
}

/**
 * The condition of a claim, without case, spaces, the words up to "loses exactly when", and the full stop.
 * @param {string} claim
 */
function bareCondition(claim) {
  const letters = claim.toLowerCase().replace(/\s/g, "");
  return letters.replace(/^.*?losesexactlywhen/, "").replace(/\.$/, "");
}

/**
 * The formula of the page's own statement, if that is what was typed. Its English can say more than the rule language reads.
 * @param {string} claim
 */
function asFormula(claim) {
  const statement = stated?.statement ?? "";
  const mainSentence = statement.split(/(?<=\.)\s/).find((text) => text.includes("exactly when")) ?? statement;
  const isOurs = [statement, mainSentence].map(bareCondition).includes(bareCondition(claim));
  return isOurs ? (stated?.formula ?? claim) : claim;
}

/**
 * The moves that show who wins a position.
 * @param {Turn} turn
 */
function evidence({ best, mover_wins, is_draw, moves, more_moves, ending }) {
  if (!best) return `There is no move${ending}.`;
  if (mover_wins) return `The move that wins there: ${best.label}, which leaves ${best.to}.`;
  if (is_draw) return `The move that holds the draw there: ${best.label}, which leaves ${best.to}.`;
  const targets = moves.slice(0, NAMED_MOVES).map(({ to }) => to).join("; ");
  const others = more_moves || moves.length > NAMED_MOVES ? "; and others" : "";
  return `Each move there leaves a position that the other player wins: ${targets}${others}.`;
}

/**
 * Says why a claim is false: its counter-example, the move that refutes it there, and what is true instead.
 * @param {Fault} fault
 */
async function refutation({ message, counter_example }) {
  const [cause = "", ...lines] = message.split("\n");
  const blocks = [finding("false", sentence(lines.pop() ?? ""), cause)];
  if (counter_example) {
    const { position, params } = counter_example;
    const reply = await ask("turn", { ...game(), params: { ...game().params, ...params }, position }, "claim");
    const canPlay = Object.keys(params).length === 0 && !("error" in reply) && reply.turn.best;
    const play = canPlay ? [" ", button("Play from there", () => playFrom(position), "link")] : [];
    if (!("error" in reply)) blocks.push(make("p", {}, evidence(reply.turn), ...play));
  }
  return [...blocks, make("p", { className: "quiet spoiler" }, lines.join("\n"))];
}

answerForm("claiming", "ruling", "claim", async () => {
  const at_start = field("at-start").checked && !part("only-starts").hidden;
  const reply = await ask("claim", { ...game(), claim: asFormula(field("claim").value), direction: menu("direction").value, at_start });
  if ("error" in reply) {
    const words = reply.error.refuted ? await refutation(reply.error) : [complaint(reply.error, field("claim"))];
    return [...words, ...warningBlocks(reply.error.warnings)];
  }
  const scope = at_start ? "for every start" : "for every position";
  if (menu("direction").value === "exactly") return [finding("proved", scope, reply.statement), ...warningBlocks(reply.warnings)];
  const theorem = make("p", { className: "quiet spoiler" }, `It follows from this theorem. ${reply.statement}`);
  return [finding("proved", scope, "Your claim is true."), theorem, ...warningBlocks(reply.warnings)];
});

answerForm("asking", "answer", "position", async () => {
  const position = field("asked").value;
  const reply = await ask("position", { ...game(), position });
  if ("error" in reply) return [complaint(reply.error, field("asked"))];
  if (!reply.basis || !reply.words) return [complaint({ message: reply.stopped ?? "" })];
  const [heading = "", ...lines] = reply.words.split("\n").map((line) => line.trim());
  const status = reply.basis === "computed" ? "exact" : reply.basis;
  // The heading ends with the basis in brackets, which the badge shows.
  const verdict = finding(status, heading.replace(/ \(\w+\)$/, ""), lines.join("\n"));
  const prove = part("claim-section").hidden ? [] : [button("Prove it for this position", () => concludeFor(game(), position))];
  return [verdict, make("p", { className: "controls" }, button("Play from it", () => playFrom(position)), ...prove)];
});

/**
 * Has the certificate in a file checked, and shows the verdict.
 * @param {File | undefined} file
 */
async function check(file) {
  if (!file) return;
  cancel("check");
  part("checked").replaceChildren(quiet(`Checking ${file.name}…`));
  part("check-section").scrollIntoView({ block: "nearest" });
  const isRead = file.size <= MAX_CERTIFICATE;
  const reply = isRead ? await ask("check", { certificate: await file.text() }) : { error: { message: "a certificate has at most 64 MiB" } };
  if ("error" in reply) {
    const refuted = "refuted" in reply.error && reply.error.refuted;
    return part("checked").replaceChildren(finding(refuted ? "rejected" : "unknown", file.name, reply.error.message));
  }
  const about = make("p", { className: "quiet" }, "For the game ", make("code", {}, reply.rules));
  part("checked").replaceChildren(finding("proved", file.name, reply.statement), about);
}

field("certificate").addEventListener("change", async () => {
  await check(field("certificate").files?.[0]);
  // So that the same file can be chosen again.
  field("certificate").value = "";
});
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  check(event.dataTransfer.files[0]);
});
