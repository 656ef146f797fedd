// Keeps all parts of the page in step with the rules.

import { amendAddress, leaveFor, readAddress } from "./address.js";
import { ask, cancelAll } from "./ask.js";
import { field, find, make, part, warned } from "./dom.js";
import { nameFiles } from "./downloads.js";
import { showPicture } from "./picture.js";
import { showPlay } from "./play.js";
import "./program.js";
import { box, game, mark, openNames, setGame, showParams, typeOver } from "./rules.js";
import { showTheorem } from "./theorem.js";
import "./verdicts.js";

/** @import { Match } from "./address.js" */
/** @import { Fault } from "./ask.js" */

/** How long typing must pause before the rules are read, in milliseconds. */
const PAUSE = 250;

const classics = find("classics", HTMLSelectElement);
let typing = 0;
/** What the rules in the address mean. It is `null` until they have been read, and if they have a fault. */
let meaning = /** @type {string | null} */ (null);
/**
 * The last game that other rules have replaced. Rules that mean the same take it up again.
 * @type {{meaning: string | null, match: Match} | null}
 */
let interrupted = null;

function nameClassic() {
  const match = [...classics.options].find((option) => option.value && option.value === box.value.trim());
  classics.value = match?.value ?? "";
  nameFiles(game(), match?.label);
}

/**
 * What belongs to other rules is not shown.
 * @param {boolean} stale
 */
function setStale(stale) {
  document.body.classList.toggle("stale", stale);
  document.querySelectorAll(".result").forEach((section) => section.toggleAttribute("inert", stale));
  if (stale) document.querySelectorAll(".verdict").forEach((verdict) => verdict.replaceChildren());
}

/** @param {Fault} fault */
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

async function read() {
  const reply = await ask("read", game());
  const match = adoptRules("error" in reply ? null : (reply.meaning ?? null));
  if ("error" in reply) return refuse(reply.error);
  showParams(reply.params);
  if (!reply.kind) return refuse({ message: reply.fault ?? "" });
  part("words").textContent = reply.words ?? "";
  part("warnings").replaceChildren(...warned(reply.warnings));
  const [current, open, { partizan, scored }] = [game(), openNames(), reply.kind];
  const mover = partizan ? `${current.right_first ? "Right" : "Left"}, moving first,` : "The player to move";
  document.querySelectorAll(".mover").forEach((name) => (name.textContent = mover));
  part("first").hidden = part("side").hidden = !partizan;
  part("claim-section").hidden = scored;
  part("play-section").hidden = part("position-section").hidden = open.length > 0;
  part("open").textContent = open.length ? `Give ${open.join(" and ")} a value above to see the positions, and to play.` : "";
  field("claim").placeholder = reply.kind.list ? "such as: sum(a) is even" : "such as: n mod 7 = 0";
  field("asked").placeholder = `such as: ${reply.kind.list || scored ? reply.example : reply.example?.startsWith("(") ? reply.example : "10^18 or [3, 5, 7]"}`;
  document.body.classList.remove("faulty");
  showTheorem(current, reply.kind, open).then((fault) => fault && refuse(fault));
  const start = await showPicture(open.length ? null : current, mover);
  showPlay(open.length ? null : current, start ?? reply.example ?? "", match);
  setStale(false);
}

function changed(pause = PAUSE) {
  cancelAll();
  showPlay(null, "", null);
  mark(null);
  setStale(true);
  nameClassic();
  clearTimeout(typing);
  typing = setTimeout(read, pause);
}

/** Nothing that was typed for one game stays for the next. */
function emptyForms() {
  document.querySelectorAll("form").forEach((form) => form.reset());
}

function followAddress() {
  part("back").hidden = true;
  emptyForms();
  setGame(readAddress());
  changed(0);
}

/** @param {string} rules */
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
