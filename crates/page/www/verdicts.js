// The reader's own questions: a position, a hypothesis and a certificate.

import { ask, cancel } from "./ask.js";
import { complaint, field, finding, make, menu, onSubmit, part, quiet, sentence, warningBlocks } from "./dom.js";
import { download } from "./downloads.js";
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

answerForm("claiming", "ruling", "claim", async () => {
  const reply = await ask("claim", { ...game(), claim: asFormula(field("claim").value), direction: menu("direction").value });
  const heading = menu("direction").value === "exactly" ? "for every position" : "your claim follows from this theorem";
  if (!("error" in reply)) return [finding("proved", heading, reply.statement), ...warningBlocks(reply.warnings)];
  const warnings = warningBlocks(reply.error.warnings);
  if (!reply.error.refuted) return [complaint(reply.error), ...warnings];
  const lines = reply.error.message.split("\n");
  const counterExample = sentence(lines.pop() ?? "");
  return [finding("false", counterExample, lines.join("\n")), ...warnings];
});

/**
 * A button that gives way to the shortest proof of who wins a position.
 * @param {string} position
 */
function offerProof(position) {
  const holder = make("div", {});
  const onclick = async () => {
    holder.replaceChildren(quiet("Writing the proof…"));
    const reply = await ask("why", { ...game(), position });
    if ("error" in reply) return holder.replaceChildren(complaint(reply.error));
    // The library writes this markup, and escapes all that comes from the rules.
    holder.innerHTML = reply.html;
    holder.append(download("Certificate", "json", reply.certificate));
  };
  holder.append(make("button", { className: "link", onclick }, "Prove it for this position"));
  return holder;
}

answerForm("asking", "answer", "position", async () => {
  const position = field("asked").value;
  const reply = await ask("position", { ...game(), position });
  if ("error" in reply) return [complaint(reply.error)];
  if (!reply.basis || !reply.words) return [complaint({ message: reply.stopped ?? "" })];
  const [heading = "", ...lines] = reply.words.split("\n").map((line) => line.trim());
  const status = reply.basis === "computed" ? "exact" : reply.basis;
  // The heading ends with the basis in brackets, which the badge shows.
  return [finding(status, heading.replace(/ \(\w+\)$/, ""), lines.join("\n")), offerProof(position)];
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
