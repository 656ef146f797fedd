// The reader's own questions: a position, a hypothesis and a certificate.

import { ask, cancel } from "./ask.js";
import { complaint, field, finding, make, onSubmit, part, quiet, sentence, warned } from "./dom.js";
import { game } from "./rules.js";
import { stated } from "./theorem.js";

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
    part(holder).replaceChildren();
  });
}

/**
 * The formula of the page's own statement, if that is what was typed. Its English can say more than the rule language reads.
 * @param {string} claim
 */
function asFormula(claim) {
  const bare = (/** @type {string} */ text) => text.toLowerCase().replace(/\s/g, "").replace(/^.*?losesexactlywhen/, "").replace(/\.$/, "");
  const statement = stated?.statement ?? "";
  const isOurs = [statement, ...statement.split(/(?<=\.)\s/).filter((sentence) => sentence.includes("exactly when")).slice(0, 1)].map(bare).includes(bare(claim));
  return isOurs ? (stated?.formula ?? claim) : claim;
}

answerForm("claiming", "ruling", "claim", async () => {
  const reply = await ask("claim", { ...game(), claim: asFormula(field("claim").value) });
  if (!("error" in reply)) return [finding("proved", "for every position", reply.statement), ...warned(reply.warnings)];
  const warnings = warned(reply.error.warnings);
  if (!reply.error.refuted) return [complaint(reply.error), ...warnings];
  const lines = reply.error.message.split("\n");
  return [finding("false", sentence(lines.pop() ?? ""), lines.join("\n")), ...warnings];
});

answerForm("asking", "answer", "position", async () => {
  const reply = await ask("position", { ...game(), position: field("asked").value });
  if ("error" in reply) return [complaint(reply.error)];
  if (!reply.basis || !reply.words) return [complaint({ message: reply.stopped ?? "" })];
  const [heading = "", ...lines] = reply.words.split("\n").map((line) => line.trim());
  return [finding(reply.basis === "computed" ? "exact" : reply.basis, heading.replace(/ \(\w+\)$/, ""), lines.join("\n"))];
});

/** @param {File | undefined} file */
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
  part("checked").replaceChildren(finding("proved", file.name, reply.statement), make("p", { className: "quiet" }, "For the game ", make("code", {}, reply.rules)));
}

field("certificate").addEventListener("change", () => check(field("certificate").files?.[0]).then(() => (field("certificate").value = "")));
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  check(event.dataTransfer.files[0]);
});
