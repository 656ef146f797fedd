// The program to submit to a contest, and what the layout of its input means.

import { ask } from "./ask.js";
import { field, make, menu, part, quiet, sentence, warningBlocks } from "./dom.js";
import { copyButton, download } from "./downloads.js";
import { complaint } from "./faults.js";
import { game } from "./rules.js";
import { answerForm } from "./verdicts.js";

/** @import { Token } from "./replies.js" */

/** @type {Record<string, string>} */
const ENDINGS = { cpp: "cpp", python: "py", rust: "rs", java: "java" };
/** How long typing must pause before the layout is read, in milliseconds. */
const PAUSE = 250;

/** The timer that reads the layout once typing pauses. */
let typing = 0;

/** What the form says of the program that is wanted. */
function readForm() {
  const boxes = [...part("coding").querySelectorAll("input")].map(({ id, value }) => [id, value]);
  return { language: menu("language").value, boxes: Object.fromEntries(boxes), conjecture: field("conjecture").checked };
}

/**
 * One line of a sample input, with the name of each number beside it.
 * @param {Token[]} tokens
 */
function sampleLine(tokens) {
  return make("div", {}, ...tokens.map(({ text, name }) => make("span", {}, make("code", {}, text), " ", make("small", {}, name), " ")));
}

/** Says the layout back in words, with a sample of the input. */
export async function showLayout() {
  const reply = await ask("layout", { ...game(), program: readForm() });
  if ("error" in reply) {
    const isBlank = !field("layout").value.trim();
    return part("layout-words").replaceChildren(isBlank ? quiet(sentence(reply.error.message)) : complaint(reply.error));
  }
  const sample = make("div", { className: "sample", role: "group", ariaLabel: "A sample of the input" }, ...reply.sample.map(sampleLine));
  part("layout-words").replaceChildren(quiet(`The input has ${reply.words}. For example:`), sample);
}

part("coding").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(showLayout, PAUSE);
});

answerForm("coding", "program", "program", async () => {
  const form = readForm();
  const reply = await ask("program", { ...game(), program: form });
  if ("error" in reply) return [complaint(reply.error)];
  const link = download("Program", ENDINGS[form.language] ?? "txt", reply.program);
  const listing = make("pre", { className: "listing", tabIndex: 0, role: "group", ariaLabel: "The program" }, reply.program);
  return [...warningBlocks(reply.warnings), make("p", { className: "controls" }, copyButton("Copy", () => reply.program), link), listing];
});
