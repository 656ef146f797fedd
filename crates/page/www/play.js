// A game against perfect play.

import { amendAddress, leaveFor } from "./address.js";
import { ask, cancel } from "./ask.js";
import { field, find, make, onSubmit, part, roam, sentence } from "./dom.js";

/** @import { Match } from "./address.js" */
/** @import { Game, Move, Turn } from "./ask.js" */

/** So that the player sees their own move before the reply. */
const PAUSE = 600;
/** Where no stone stands for a move, up to so many moves get a button. */
const BUTTONS = 24;

/** @type {Game | null} */
let game = null;
/** @type {Match} */
let match = { from: "", you_start: true, as_right: false, moves: [] };
/**
 * Each position so far, with the move that led to it.
 * @type {{turn: Turn, yours: boolean, made: string}[]}
 */
let history = [];
let reply = 0;

/** @param {string} text */
const say = (text) => part("news").replaceChildren(text);

/** The last position before this one in which the player moved, or -1. */
const undoable = () => history.slice(0, -1).findLastIndex((step) => step.yours);

/**
 * Adds the position after these moves to the history, unless the last of them is refused.
 * @param {string[]} moves
 */
async function reach(moves) {
  const right_first = match.as_right === match.you_start;
  const answer = await ask("turn", { ...game, right_first, position: match.from, moves }, "play");
  if ("error" in answer) {
    say(sentence(answer.error.message));
    return false;
  }
  history.push({ turn: answer.turn, yours: (moves.length % 2 === 0) === match.you_start, made: answer.made });
  match = { ...match, moves };
  return true;
}

/**
 * @param {string} typed
 * @param {boolean} [yours] whose move this is
 */
async function move(typed, yours = true) {
  if (history.at(-1)?.yours !== yours || !(await reach([...match.moves, typed]))) return false;
  amendAddress({ match });
  show();
  return true;
}

/**
 * Makes lastmove's move. If that fails, as it may on a busy machine, the player can ask again.
 * @param {Move} best
 */
async function answer(best) {
  part("choices").replaceChildren();
  if (await move(`to ${best.to}`, false)) return;
  part("choices").replaceChildren(make("button", { onclick: () => answer(best) }, "Let lastmove try again"));
}

/** @param {Move[]} moves */
const buttonsFor = (moves) => moves.map(({ label, to }) => make("button", { onclick: () => move(`to ${to}`) }, sentence(label)));

/** @param {Move[]} moves */
function offer(moves) {
  const [only, ...others] = moves;
  if (!only) return say("No move starts at that stone. Those with a dot are the ones you may choose.");
  if (others.length === 0) return move(`to ${only.to}`);
  const choices = buttonsFor(moves);
  part("choices").replaceChildren(...choices);
  say("Which move?");
  choices[0]?.focus();
}

/**
 * @param {Move[]} moves
 * @param {number} row
 * @param {number} count
 */
function stonesOf(moves, row, count) {
  if (!moves.some((move) => move.stones.some(([at]) => at === row))) {
    return make("div", { className: "stones", ariaHidden: "true" }, ...Array.from({ length: count }, () => make("span", { className: "stone" })));
  }
  const stones = Array.from({ length: count }, (_, place) => {
    /** @param {[number, number, number]} span */
    const startsHere = ([at, first]) => at === row && first === place;
    const movesHere = moves.filter((move) => move.stones.some(startsHere));
    const ariaLabel = movesHere.map((move) => move.label).join(", or ") || "no move";
    const stone = make("button", { className: movesHere.length ? "stone legal" : "stone", ariaLabel, title: ariaLabel });
    const end = movesHere[0]?.stones.find(startsHere)?.[2] ?? place;
    /** @param {boolean} going */
    const preview = (going) => stones.slice(place, end).forEach((other) => other.classList.toggle("going", going));
    stone.addEventListener("pointerenter", (event) => preview(event.pointerType === "mouse"));
    stone.addEventListener("pointerleave", () => preview(false));
    stone.addEventListener("click", () => offer(movesHere));
    return stone;
  });
  roam(stones, 1, stones.findLast((stone) => stone.classList.contains("legal")));
  return make("div", { className: "stones" }, ...stones);
}

/**
 * Gives buttons to the moves that no stone stands for, and says how to move.
 * @param {Turn} turn
 */
function prompt({ moves, more_moves }) {
  const others = moves.filter((move) => move.stones.length === 0);
  const isAll = others.length <= BUTTONS && !more_moves;
  part("choices").replaceChildren(...buttonsFor(isAll ? others : []));
  if (others.length < moves.length) {
    return `Choose a stone with a dot: it is the first of those that you take.${others.length ? ` Other moves ${isAll ? "have a button" : "can be typed"}.` : ""}`;
  }
  return isAll ? "Choose a move, or type one." : `Type a move, such as “${moves[0]?.label}”.`;
}

function show() {
  const now = history.at(-1);
  const focused = [part("heaps"), part("choices")].some((holder) => holder.contains(document.activeElement));
  clearTimeout(reply);
  const rows = (now?.turn.rows ?? []).flatMap(({ label, stones }, row) => [
    make("b", {}, label),
    stones === null ? make("span", { className: "quiet" }, "Not drawn") : stonesOf(now?.yours ? now.turn.moves : [], row, stones),
  ]);
  part("heaps").replaceChildren(...rows);
  part("choices").replaceChildren();
  find("move", HTMLButtonElement).disabled = find("hint", HTMLButtonElement).disabled = !(now?.yours && now.turn.best);
  find("undo", HTMLButtonElement).disabled = undoable() < 0;
  const lines = history.slice(1).map(({ turn, yours, made }) => `${yours ? "lastmove" : "You"}: ${made} → ${turn.position}. ${turn.verdict}`);
  part("history").replaceChildren(...lines.map((line) => make("li", {}, line)));
  part("history").scrollTop = part("history").scrollHeight;
  part("invariant").replaceChildren(...(now ? [make("b", {}, "Invariant. "), now.turn.invariant] : []));
  const [yours, other] = (now?.yours ? now.turn.points : now?.turn.points?.toReversed()) ?? [];
  const sides = now?.turn.mover ? `You are ${match.as_right ? "Right, and lastmove is Left" : "Left, and lastmove is Right"}. ` : "";
  part("standing").textContent = now ? `Position ${now.turn.position}. ${sides}${yours ? `Points: you ${yours}, lastmove ${other}.` : ""}` : "";
  if (!now) return say("");

  const { turn, yours, made } = now;
  const last = made && yours ? `lastmove: ${made}. ` : "";
  const best = turn.best;
  if (!best) {
    const result = turn.is_draw ? "It is a draw." : turn.mover_wins === yours ? "You win!" : "lastmove wins.";
    say(`${last}${yours ? "You have" : "lastmove has"} no move. ${result}`);
  } else if (yours) {
    say(`${last}Your move${turn.mover ? `, as ${turn.mover}` : ""}. ${prompt(turn)}`);
  } else {
    say("lastmove is moving…");
    reply = setTimeout(() => answer(best), PAUSE);
  }
  if (focused || document.activeElement === part("heaps")) {
    const next = part("heaps").querySelector(".stone[tabindex='0']") ?? part("choices").firstElementChild;
    part("heaps").tabIndex = -1;
    (next instanceof HTMLElement ? next : part("heaps")).focus({ preventScroll: true });
  }
}

/**
 * Plays through the moves that have been made, as far as they are legal.
 * @param {Match} given
 */
async function begin(given) {
  [history, match] = [[], { ...given, moves: [] }];
  cancel("play");
  show();
  if (!game) return;
  if (!given.from.trim()) return say("Give a position to play from, such as 10, [3, 5, 7] or (4, 7).");
  let count = 0;
  while (count <= given.moves.length && (await reach(given.moves.slice(0, count)))) count += 1;
  if (count > 0) show();
}

/**
 * @param {Game | null} rules
 * @param {string} position to play from, unless there is a game in play
 * @param {Match | null} inPlay
 */
export function showPlay(rules, position, inPlay) {
  game = rules;
  const given = inPlay ?? { from: position, you_start: true, as_right: rules?.right_first ?? false, moves: [] };
  field("position").value = given.from;
  find("as", HTMLSelectElement).value = given.as_right ? "Right" : "Left";
  begin(given);
}

/**
 * Starts a new game, unless the position is refused. Back then restores a game in which moves were made.
 * @param {boolean} you_start
 */
async function start(you_start) {
  const given = { from: field("position").value, you_start, as_right: find("as", HTMLSelectElement).value === "Right", moves: [] };
  if (history.length > 0) {
    const trial = await ask("turn", { ...game, right_first: given.as_right === you_start, position: given.from }, "start");
    if ("error" in trial) return say(`${sentence(trial.error.message)} The game in play goes on.`);
  }
  (match.moves.length > 0 ? leaveFor : amendAddress)({ match: given });
  begin(given);
}

/** In the middle of a game the player takes over the other side. Before the first move, whoever was to start still does. */
function changeSide() {
  if (match.moves.length === 0) return start(match.you_start);
  const given = { ...match, as_right: !match.as_right, you_start: !match.you_start };
  amendAddress({ match: given });
  begin(given);
}

onSubmit("start", (button) => start(button?.id !== "it-starts"));
part("as").addEventListener("change", changeSide);
onSubmit("moving", async () => {
  const typed = field("typed").value;
  // What has been typed meanwhile is the next move.
  if ((await move(typed)) && field("typed").value === typed) field("typed").value = "";
});
part("undo").addEventListener("click", () => {
  history.length = undoable() + 1;
  match = { ...match, moves: match.moves.slice(0, history.length - 1) };
  amendAddress({ match });
  cancel("play");
  show();
});
part("hint").addEventListener("click", () => {
  const turn = history.at(-1)?.turn;
  say(`${turn?.verdict} ${turn?.hint}`);
  for (const [row, place] of turn?.mover_wins ? (turn.best?.stones ?? []) : []) {
    part("heaps").children[2 * row + 1]?.children[place]?.classList.add("hinted");
  }
});
