// The program to submit to a contest.

import { ask } from "./ask.js";
import { complaint, field, find, make, warned } from "./dom.js";
import { download } from "./downloads.js";
import { game } from "./rules.js";
import { answerForm } from "./verdicts.js";

/** @type {Record<string, string>} */
const ENDINGS = { cpp: "cpp", python: "py", rust: "rs" };

answerForm("coding", "program", "program", async () => {
  const language = find("language", HTMLSelectElement).value;
  const text = (/** @type {string} */ id) => field(id).value;
  const form = { language, layout: text("layout"), largest: text("largest"), line: text("line"), conjecture: field("conjecture").checked };
  const reply = await ask("program", { ...game(), program: { ...form, words: [text("on-win"), text("on-loss")] } });
  if ("error" in reply) return [complaint(reply.error)];
  const listing = make("pre", { className: "listing", tabIndex: 0, role: "group", ariaLabel: "The program" }, reply.program);
  return [...warned(reply.warnings), make("p", { className: "controls" }, download("Program", ENDINGS[language] ?? "txt", reply.program)), listing];
});
