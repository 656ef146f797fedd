// Keeps all parts of the page in step with the rules.

import { amendAddress, leaveFor, readAddress } from "./address.js";
import { ask, cancelAll } from "./ask.js";
import { field, find, make, part, warningBlocks } from "./dom.js";
import { nameFiles } from "./downloads.js";
import { showPicture } from "./picture.js";
import { showPlay } from "./play.js";
import "./program.js";
import { box, game, mark, openNames, setGame, showParams, typeOver } from "./rules.js";
import { showTheorem } from "./theorem.js";
import "./verdicts.js";

/** @import { Match } from "./address.js" */
/** @import { Fault, Game, Kind } from "./ask.js" */

/** How long typing must pause before the rules are read, in milliseconds. */
const PAUSE = 250;

const classics = find("classics", HTMLSelectElement);
/** The timer that reads the rules once typing pauses. */
let typing = 0;
/** What the rules in the address mean. It is `null` until they have been read, and if they have a fault. */
let meaning = /** @type {string | null} */ (null);
/**
 * The last game that other rules have replaced. Rules that mean the same take it up again.
 * @type {{meaning: string | null, match: Match} | null}
 */
let interrupted = null;

/** Selects the built-in game whose rules are in the box, if there is one, and names the files to download. */
function nameClassic() {
  const classic = [...classics.options].find((option) => option.value && option.value === box.value.trim());
  classics.value = classic?.value ?? "";
  nameFiles(game(), classic?.label);
}

/**
 * Marks the results as belonging to other rules, which puts them out of use, or as current.
 * @param {boolean} stale
 */
function setStale(stale) {
  document.body.classList.toggle("stale", stale);
  document.querySelectorAll(".result").forEach((section) => section.toggleAttribute("inert", stale));
  if (stale) document.querySelectorAll(".verdict").forEach((verdict) => verdict.replaceChildren());
}

/**
 * Stops all work on the rules, and shows their fault.
 * @param {Fault} fault
 */
function refuse(fault) {
  cancelAll();
  setStale(true);
  document.body.classList.add("faulty");
  mark(fault);
}

/**
 * Puts the rules as they are typed in the address. A game in play stays if they mean the same, and else Back restores it.
 * @param {string | null} typedMeaning
 * @returns {Match | null} the game in play under them
 */
function adoptRules(typedMeaning) {
  const { match, ...before } = readAddress();
  const hasSameValue = (/** @type {[string, string]} */ [name, value]) => (before.params[name] ?? "") === value;
  const isSameText = before.rules === box.value && Object.entries(game().params).every(hasSameValue);
  const isSame = isSameText || (typedMeaning !== null && typedMeaning === meaning);
  if (match && !isSame) {
    interrupted = { meaning, match };
    leaveFor({ ...game(), match: null });
  } else {
    const isBack = !isSame && typedMeaning !== null && typedMeaning === interrupted?.meaning;
    amendAddress({ ...game(), match: isBack ? interrupted?.match : match });
    if (isBack) part("back").hidden = true;
  }
  meaning = typedMeaning;
  return readAddress().match;
}

/**
 * What to suggest in the box for a position.
 * @param {Kind} kind
 * @param {string | null | undefined} example a position of the game
 */
function suggestedPosition(kind, example) {
  const isPlainHeap = !kind.list && !kind.scored && !example?.startsWith("(");
  return isPlainHeap ? "10^18 or [3, 5, 7]" : example;
}

/**
 * How the page speaks of the player who moves first.
 * @param {Game} game
 * @param {Kind} kind
 */
function moverName(game, kind) {
  if (!kind.partizan) return "The player to move";
  return `${game.right_first ? "Right" : "Left"}, moving first,`;
}

/**
 * Shows the sections and hints that suit this kind of game, and hides the others.
 * @param {Kind} kind
 * @param {string[]} open the parameters without a value
 * @param {string | null | undefined} example a position of the game
 */
function arrangeSections(kind, open, example) {
  const hasOpen = open.length > 0;
  part("first").hidden = !kind.partizan;
  part("side").hidden = !kind.partizan;
  part("claim-section").hidden = kind.scored;
  part("play-section").hidden = hasOpen;
  part("position-section").hidden = hasOpen;
  part("open").textContent = hasOpen ? `Give ${open.join(" and ")} a value above to see the positions, and to play.` : "";
  field("claim").placeholder = kind.list ? "such as: sum(a) is even" : "such as: n mod 7 = 0";
  field("asked").placeholder = `such as: ${suggestedPosition(kind, example)}`;
}

/** Has the solver read the rules, and fills the page for them. */
async function readRules() {
  const reply = await ask("read", game());
  const match = adoptRules("error" in reply ? null : (reply.meaning ?? null));
  if ("error" in reply) return refuse(reply.error);
  showParams(reply.params);
  if (!reply.kind) return refuse({ message: reply.fault ?? "" });
  part("words").textContent = reply.words ?? "";
  part("warnings").replaceChildren(...warningBlocks(reply.warnings));
  const current = game();
  const open = openNames();
  const mover = moverName(current, reply.kind);
  for (const name of document.querySelectorAll(".mover")) name.textContent = mover;
  arrangeSections(reply.kind, open, reply.example);
  document.body.classList.remove("faulty");
  showTheorem(current, reply.kind, open).then((fault) => fault && refuse(fault));
  const playable = open.length ? null : current;
  const start = await showPicture(playable, mover);
  showPlay(playable, start ?? reply.example ?? "", match);
  setStale(false);
}

/** Drops the work on the old rules, and reads the new ones after a pause. */
function changed(pause = PAUSE) {
  cancelAll();
  showPlay(null, "", null);
  mark(null);
  setStale(true);
  nameClassic();
  clearTimeout(typing);
  typing = setTimeout(readRules, pause);
}

/** Nothing that was typed for one game stays for the next. */
function emptyForms() {
  document.querySelectorAll("form").forEach((form) => form.reset());
}

/** Shows the game that the address holds. */
function followAddress() {
  part("back").hidden = true;
  emptyForms();
  setGame(readAddress());
  changed(0);
}

/**
 * Goes over to these rules, so that Back leads to the present ones.
 * @param {string} rules
 */
function choose(rules) {
  amendAddress(game());
  leaveFor({ rules, params: {}, right_first: false, match: null });
  emptyForms();
  typeOver(rules);
  changed(0);
}

box.addEventListener("input", () => changed());
part("params").addEventListener("input", () => changed());
field("right-first").addEventListener("change", () => changed(0));
classics.addEventListener("change", () => (classics.value ? choose(classics.value) : nameClassic()));
part("back").addEventListener("click", () => history.back());
part("lost").addEventListener("click", () => {
  part("help").setAttribute("open", "");
  part("help").querySelector("button")?.focus();
});
part("help").addEventListener("click", ({ target }) => {
  const example = target instanceof Element && target.closest("button");
  if (!example) return;
  choose(example.textContent ?? "");
  part("help").removeAttribute("open");
  box.scrollIntoView({ block: "center" });
});
addEventListener("hashchange", followAddress);

followAddress();
const known = await ask("classics", {});
if (!("error" in known)) classics.append(...known.map(({ name, rules }) => make("option", { value: rules }, name)));
nameClassic();
