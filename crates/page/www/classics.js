// The menu of built-in games, and the names that the tab and the files get from the rules.

import { ask } from "./ask.js";
import { make, menu } from "./dom.js";
import { nameFiles } from "./downloads.js";
import { game } from "./rules.js";

/** @import { Classic } from "./replies.js" */

/** Rules are cut after so many characters in the tab's title. */
const MAX_TITLE = 60;

/** @type {Classic[]} */
let classics = [];

/** Selects the built-in game whose rules or name are in the box, if there is one, and names the tab and the files. */
export function nameGame() {
  const typed = game().rules.trim();
  const classic = classics.find(({ name, rules }) => typed === rules || typed === name);
  menu("classics").value = classic?.rules ?? "";
  nameFiles(game(), classic?.name);
  const statements = typed.replace(/#.*/g, "").trim().replace(/\s*\n\s*/g, "; ");
  const title = classic?.title ?? statements.slice(0, MAX_TITLE);
  document.title = title ? `${title} – lastmove` : "lastmove";
}

/** Fills the menu. */
export async function loadClassics() {
  const reply = await ask("classics", {});
  if ("error" in reply) return;
  classics = reply;
  menu("classics").append(...classics.map(({ rules, description }) => make("option", { value: rules }, description)));
  nameGame();
}
