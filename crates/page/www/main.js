// Keeps all parts of the page in step with the rules.

import { amendAddress, hasTypedForms, leaveFor, readAddress, restoreForms } from "./address.js";
import { ask, cancelAll } from "./ask.js";
import { loadClassics, nameGame } from "./classics.js";
import { field, goTo, menu, part, setStale, warningBlocks } from "./dom.js";
import { typeOver, unmarkBoxes } from "./faults.js";
import { showPicture } from "./picture.js";
import { showPlay, stopPlay } from "./play.js";
import { showPlot } from "./plot.js";
import { showLayout } from "./program.js";
import { box, game, mark, openNames, setGame, showParams } from "./rules.js";
import { showTheorem } from "./theorem.js";
import { coverIfWanted } from "./trying.js";
import "./verdicts.js";

/** @import { Match } from "./address.js" */
/** @import { Fault, Game, Kind } from "./replies.js" */

/** How long typing must pause before the rules are read, in milliseconds. A slider is followed more closely. */
const PAUSE = 250;
const SLIDER_PAUSE = 40;

/** The timer that reads the rules once typing pauses. */
let typing = 0;
/** What the rules in the address mean. It is `null` until they have been read, and if they have a fault. */
let meaning = /** @type {string | null} */ (null);
/**
 * The last game that other rules have replaced. Rules that mean the same take it up again.
 * @type {{meaning: string | null, match: Match} | null}
 */
let interrupted = null;
/** The rules that were last picked from the menu or the examples, unless the reader has gone back since. */
let picked = /** @type {string | null} */ (null);

/** Stops all work. The results stay, dimmed, until each is renewed, but the answers to the reader's own questions go. */
function outdate() {
  cancelAll();
  stopPlay();
  for (const section of document.querySelectorAll("section")) {
    section.classList.remove("busy");
    if (section.classList.contains("result")) setStale(section, true);
  }
  for (const verdict of document.querySelectorAll(".verdict")) verdict.replaceChildren();
  unmarkBoxes(document.body);
  document.body.classList.add("unread");
}

/**
 * Stops all work on the rules, and shows their fault.
 * @param {Fault} fault
 */
function refuse(fault) {
  outdate();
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
  nameGame();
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
  part("only-starts").hidden = !kind.has_starts;
  const [first, ...others] = kind.given;
  const numbers = kind.list ? ["c", `${first}*c`, ...others] : kind.given;
  field("claim").placeholder = kind.list ? `such as: sum(${first}) is even` : `such as: ${first} mod 4 = 0`;
  field("layout").placeholder = `such as: t (${[...numbers, ...open].join(" ")})*t`;
  field("asked").placeholder = `such as: ${suggestedPosition(kind, example)}`;
  for (const id of ["position-section", "claim-section", "program-section"]) setStale(part(id), false);
}

/** Has the solver read the rules, and fills the page for them. */
async function readRules() {
  const reply = await ask("read", game());
  if ("error" in reply) {
    adoptRules(null);
    return refuse(reply.error);
  }
  // What was set for an earlier game, and means nothing in this one, goes before the address is written.
  showParams(reply.params);
  if (reply.kind && !reply.kind.partizan) field("right-first").checked = false;
  const match = adoptRules(reply.meaning ?? null);
  if (!reply.kind) return refuse(reply.fault ?? { message: "" });

  part("words").textContent = reply.words ?? "";
  part("warnings").replaceChildren(...warningBlocks(reply.warnings));
  const current = game();
  const open = openNames(reply.params);
  const mover = moverName(current, reply.kind);
  part("mover").textContent = mover;
  arrangeSections(reply.kind, open, reply.example);
  document.body.classList.remove("faulty");
  showTheorem(current, reply.kind, open).then((fault) => fault && refuse(fault));
  const playable = open.length ? null : current;
  const picture = await showPicture(playable, mover);
  showPlay(playable, picture?.start?.typed ?? reply.example ?? "", match);
  showPlot(playable, picture?.plot_to ?? null);
  showLayout();
  document.body.classList.remove("unread");
}

/** Drops the work on the old rules, and reads the new ones after a pause. */
function changed(pause = PAUSE) {
  outdate();
  mark(null);
  nameGame();
  clearTimeout(typing);
  typing = setTimeout(readRules, pause);
}

/** Shows the game that the address holds. */
function followAddress() {
  part("back").hidden = true;
  picked = null;
  restoreForms();
  setGame(readAddress());
  coverIfWanted();
  changed(0);
}

/** Whether the page shows rules that were picked, and the reader has added nothing to them. */
function isUntouched() {
  const { rules, params, right_first } = game();
  return rules === picked && !Object.values(params).some(Boolean) && !right_first && !readAddress().match && !hasTypedForms();
}

/**
 * Goes over to these rules. Back leads to the last game in which the reader has done anything.
 * @param {string} rules
 */
function pick(rules) {
  const fresh = { rules, params: {}, right_first: false };
  const wasUntouched = isUntouched();
  amendAddress(wasUntouched ? fresh : game());
  if (!wasUntouched) leaveFor({ ...fresh, match: null });
  picked = rules;
  coverIfWanted();
  restoreForms();
  const focused = document.activeElement;
  typeOver(box, rules);
  if (focused instanceof HTMLSelectElement) focused.focus();
  setGame(fresh);
  changed(0);
}

box.addEventListener("input", () => changed());
part("params").addEventListener("input", ({ target }) => {
  changed(target instanceof HTMLInputElement && target.type === "range" ? SLIDER_PAUSE : PAUSE);
});
field("right-first").addEventListener("change", () => changed(0));
menu("classics").addEventListener("change", () => (menu("classics").value ? pick(menu("classics").value) : nameGame()));
part("back").addEventListener("click", () => history.back());
part("lost").addEventListener("click", () => {
  part("help").setAttribute("open", "");
  part("help").querySelector("button")?.focus();
});
part("help").addEventListener("click", ({ target }) => {
  const example = target instanceof Element && target.closest("button");
  if (!example) return;
  pick(example.textContent ?? "");
  part("help").removeAttribute("open");
  box.scrollIntoView({ block: "center" });
});
for (const tab of part("tabs").querySelectorAll("button")) tab.addEventListener("click", () => goTo(tab.value));
addEventListener("popstate", followAddress);

followAddress();
await loadClassics();
