// A game against perfect play.

import { amendAddress, leaveFor } from "./address.js";
import { ask, cancel } from "./ask.js";
import { field, find, make, onSubmit, part, navigateByArrowKeys, sentence } from "./dom.js";

/** @import { Match } from "./address.js" */
/** @import { Game, Move, Turn } from "./ask.js" */

/**
 * A position of the game in play, whether the player is to move there, and the move that led to it.
 * @typedef {{turn: Turn, yours: boolean, made: string}} Step
 */

/** In milliseconds, so that the player sees their own move before the reply. */
const PAUSE = 600;
/** Where no stone stands for a move, up to so many moves get a button. */
const BUTTONS = 24;

/** @type {Game | null} */
let game = null;
/** @type {Match} */
let match = { from: "", you_start: true, as_right: false, moves: [] };
/**
 * Each position so far.
 * @type {Step[]}
 */
let history = [];
/** The timer that makes lastmove's move. */
let replyTimer = 0;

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
 * Makes a move and shows the new position. Returns whether it did: the move may be refused, or out of turn.
 * @param {string} typed
 * @param {boolean} [yours] whose move this is
 */
async function move(typed, yours = true) {
  if (history.at(-1)?.yours !== yours) return false;
  if (!(await reach([...match.moves, typed]))) return false;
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

/**
 * Makes the move that starts at a stone, or lets the player choose if there are several.
 * @param {Move[]} moves
 */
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
 * The stones of one row. If some of these moves take from it, each stone is a button for those that start there.
 * @param {Move[]} moves
 * @param {number} row
 * @param {number} count
 */
function stonesOf(moves, row, count) {
  if (!moves.some((move) => move.stones.some(([at]) => at === row))) {
    const plainStones = Array.from({ length: count }, () => make("span", { className: "stone" }));
    return make("div", { className: "stones", ariaHidden: "true" }, ...plainStones);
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
  navigateByArrowKeys(stones, 1, stones.findLast((stone) => stone.classList.contains("legal")));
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
    const aboutOthers = others.length ? ` Other moves ${isAll ? "have a button" : "can be typed"}.` : "";
    return `Choose a stone with a dot: it is the first of those that you take.${aboutOthers}`;
  }
  return isAll ? "Choose a move, or type one." : `Type a move, such as “${moves[0]?.label}”.`;
}

/**
 * Draws each heap as its label and a row of stones.
 * @param {Step | undefined} now
 */
function showHeaps(now) {
  const yourMoves = now?.yours ? now.turn.moves : [];
  const rows = (now?.turn.rows ?? []).flatMap(({ label, stones }, row) => [
    make("b", {}, label),
    stones === null ? make("span", { className: "quiet" }, "Not drawn") : stonesOf(yourMoves, row, stones),
  ]);
  part("heaps").replaceChildren(...rows);
}

/**
 * Enables those of the buttons Move, Hint and Undo that can be used.
 * @param {Step | undefined} now
 */
function enableButtons(now) {
  const canMove = Boolean(now?.yours && now.turn.best);
  find("move", HTMLButtonElement).disabled = !canMove;
  find("hint", HTMLButtonElement).disabled = !canMove;
  find("undo", HTMLButtonElement).disabled = undoable() < 0;
}

/** Lists the moves so far, and scrolls to the last. */
function showHistory() {
  const lines = history.slice(1).map(({ turn, yours, made }) => `${yours ? "lastmove" : "You"}: ${made} → ${turn.position}. ${turn.verdict}`);
  part("history").replaceChildren(...lines.map((line) => make("li", {}, line)));
  part("history").scrollTop = part("history").scrollHeight;
}

/**
 * Tells the position and, in a game that has them, the sides and the points.
 * @param {Step} now
 */
function standing({ turn, yours }) {
  const sides = turn.mover ? `You are ${match.as_right ? "Right, and lastmove is Left" : "Left, and lastmove is Right"}. ` : "";
  // The mover's points come first.
  const [yourPoints, otherPoints] = (yours ? turn.points : turn.points?.toReversed()) ?? [];
  const points = yourPoints ? `Points: you ${yourPoints}, lastmove ${otherPoints}.` : "";
  return `Position ${turn.position}. ${sides}${points}`;
}

/**
 * Says how a game ended that has come to its last position.
 * @param {Step} last
 */
function result({ turn, yours }) {
  if (turn.is_draw) return "It is a draw.";
  return turn.mover_wins === yours ? "You win!" : "lastmove wins.";
}

/**
 * Announces the end, asks for the player's move, or sets the timer for lastmove's.
 * @param {Step} now
 */
function goOn(now) {
  const { turn, yours, made } = now;
  const lastMove = made && yours ? `lastmove: ${made}. ` : "";
  const best = turn.best;
  if (!best) {
    say(`${lastMove}${yours ? "You have" : "lastmove has"} no move. ${result(now)}`);
  } else if (yours) {
    say(`${lastMove}Your move${turn.mover ? `, as ${turn.mover}` : ""}. ${prompt(turn)}`);
  } else {
    say("lastmove is moving…");
    replyTimer = setTimeout(() => answer(best), PAUSE);
  }
}

/** Gives the focus to a stone or a button for a move or, if there is none, to the heaps. */
function focusMoves() {
  const next = part("heaps").querySelector(".stone[tabindex='0']") ?? part("choices").firstElementChild;
  part("heaps").tabIndex = -1;
  (next instanceof HTMLElement ? next : part("heaps")).focus({ preventScroll: true });
}

/** Shows the last position of the history, and goes on from there. */
function show() {
  const now = history.at(-1);
  const hadFocus = [part("heaps"), part("choices")].some((holder) => holder.contains(document.activeElement));
  clearTimeout(replyTimer);
  showHeaps(now);
  part("choices").replaceChildren();
  enableButtons(now);
  showHistory();
  part("invariant").replaceChildren(...(now ? [make("b", {}, "Invariant. "), now.turn.invariant] : []));
  part("standing").textContent = now ? standing(now) : "";
  if (!now) return say("");
  goOn(now);
  if (hadFocus || document.activeElement === part("heaps")) focusMoves();
}

/**
 * Plays through the moves that have been made, as far as they are legal.
 * @param {Match} given
 */
async function begin(given) {
  history = [];
  match = { ...given, moves: [] };
  cancel("play");
  show();
  if (!game) return;
  if (!given.from.trim()) return say("Give a position to play from, such as 10, [3, 5, 7] or (4, 7).");
  let count = 0;
  while (count <= given.moves.length && (await reach(given.moves.slice(0, count)))) count += 1;
  if (count > 0) show();
}

/**
 * Sets up play under these rules. `null` ends it.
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
  const as_right = find("as", HTMLSelectElement).value === "Right";
  const given = { from: field("position").value, you_start, as_right, moves: [] };
  if (history.length > 0) {
    const trial = await ask("turn", { ...game, right_first: given.as_right === you_start, position: given.from }, "start");
    if ("error" in trial) return say(`${sentence(trial.error.message)} The game in play goes on.`);
  }
  if (match.moves.length > 0) leaveFor({ match: given });
  else amendAddress({ match: given });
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
  if (!turn?.mover_wins) return;
  for (const [row, place] of turn.best?.stones ?? []) {
    // Each row is two children: its label, and its stones.
    part("heaps").children[2 * row + 1]?.children[place]?.classList.add("hinted");
  }
});
