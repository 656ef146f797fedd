// A game against perfect play.

import { amendAddress, leaveFor } from "./address.js";
import { ask, cancel } from "./ask.js";
import { drawBoard, hasLegalPiece, highlight, optionsOf } from "./board.js";
import { button, field, goTo, make, menu, onSubmit, part, rich, sentence, setBusy, setStale } from "./dom.js";
import { faultWords, unmarkBoxes } from "./faults.js";
import { isTrying } from "./trying.js";

/** @import { Match } from "./address.js" */
/** @import { Option } from "./board.js" */
/** @import { Fault, Game, Move, Replies, Turn } from "./replies.js" */

/** In milliseconds: first the player sees their own move, and then what lastmove takes. */
const PAUSE = 350;
const TAKING = 650;
/** Where nothing on the board stands for a move, up to so many moves get a button. */
const BUTTONS = 24;

const CLICKS = {
  cuts: "Choose a stone with a dot: the cut goes just before it.",
  stones: "Choose a stone with a dot: it is the first of those that you take.",
  coins: "Choose one with a heavy rim to take it.",
  stairs: "Choose a stone with a dot: it goes down a step, with those above it.",
};

/** @type {Game | null} */
let game = null;
/** @type {Match} */
let match = { from: "", you_start: true, as_right: false, moves: [] };
/**
 * What the solver has said of each position so far, by the moves that lead to it.
 * @type {Map<string, Replies["turn"]>}
 */
const known = new Map();
/** The timer that makes lastmove's move. */
let replyTimer = 0;
/** @type {((turn: Turn | null) => void)[]} */
const watchers = [];

/**
 * Has a function told of each new position in play.
 * @param {(turn: Turn | null) => void} watcher
 */
export function watchPlay(watcher) {
  watchers.push(watcher);
}

/**
 * What a click on the board does.
 * @param {Turn} turn
 */
function howToClick({ board, moves }) {
  const stretches = moves.flatMap(({ ways }) => ways).flatMap(({ taken }) => taken);
  return CLICKS[stretches.every(({ start, end }) => start === end) ? "cuts" : board];
}

/** @param {string} text */
const say = (text) => part("news").replaceChildren(...rich(text));

/** @param {string[]} moves */
const after = (moves) => known.get(JSON.stringify(moves));

/**
 * Whether the player is to move after so many moves.
 * @param {number} count
 */
const isYours = (count = match.moves.length) => (count % 2 === 0) === match.you_start;

/** The position in play, if it is known and the player has a move in it. */
function yourTurn() {
  const turn = after(match.moves)?.turn;
  return turn?.best && isYours() ? turn : null;
}

/** How many moves had been made when the player last moved, or -1. */
const undoable = () => match.moves.findLastIndex((_, count) => isYours(count));

/**
 * Has the solver play these moves from the start, and work out the position that they leave.
 * @param {string[]} moves
 * @returns {Promise<Fault | null>} why it could not
 */
async function workOut(moves) {
  cancel("play");
  setBusy("play-section", !after(moves));
  if (after(moves)) return null;
  const right_first = match.as_right === match.you_start;
  const reply = await ask("turn", { ...game, right_first, position: match.from, moves }, "play");
  setBusy("play-section", false);
  if ("error" in reply) return reply.error;
  known.set(JSON.stringify(moves), reply);
  return null;
}

/**
 * Makes a move and shows the new position, unless the move is refused.
 * @param {string} typed
 * @param {HTMLInputElement} [box] where it was typed
 */
async function move(typed, box) {
  const moves = [...match.moves, typed];
  const fault = await workOut(moves);
  if (fault) {
    // A suggestion would be for a part of the move alone.
    part("news").replaceChildren(...faultWords({ message: fault.message }, box));
    return false;
  }
  match = { ...match, moves };
  amendAddress({ match });
  show();
  return true;
}

/**
 * Shows what lastmove takes, and then makes its move. If that fails, as it may on a busy machine, the player can ask again.
 * @param {Move} best
 */
function answer(best) {
  const { label, to, taken } = optionsOf(best)[0] ?? { ...best, taken: [] };
  offerButtons([]);
  say(`lastmove is moving: ${label}…`);
  highlight("taken", taken);
  replyTimer = setTimeout(async () => {
    if (!(await move(`to ${to}`))) offerButtons([button("Let lastmove try again", () => answer(best))]);
  }, TAKING);
}

/**
 * Puts these buttons under the board. If one that goes has the focus, the board gets it.
 * @param {HTMLElement[]} buttons
 */
function offerButtons(buttons) {
  if (part("choices").contains(document.activeElement)) part("heaps").focus({ preventScroll: true });
  part("choices").replaceChildren(...buttons);
}

/** @param {{label: string, to: string}[]} moves */
const buttonsFor = (moves) => moves.map(({ label, to }) => button(sentence(label), () => yourTurn() && move(`to ${to}`)));

/**
 * Makes the move that starts at a piece, or lets the player choose if there are several.
 * @param {Option[]} options
 */
function choose(options) {
  const [only, ...others] = options;
  const turn = yourTurn();
  if (!turn) return;
  if (!only) return say(`No move starts there. ${howToClick(turn)}`);
  if (others.length === 0) return move(`to ${only.to}`);
  const choices = buttonsFor(options);
  offerButtons(choices);
  const shared = only.taken.filter(({ row, start }) => others.every(({ taken }) => taken.some((other) => other.row === row && other.start === start)));
  highlight("hinted", shared.map((stretch) => ({ ...stretch, end: stretch.start })));
  say("Which move?");
  choices[0]?.focus();
}

/**
 * Gives buttons to the moves that nothing on the board stands for, and says how to move.
 * @param {Turn} turn
 */
function prompt(turn) {
  const { moves, more_moves } = turn;
  const others = hasLegalPiece() ? moves.filter(({ ways }) => ways.length === 0) : moves;
  const isAll = others.length <= BUTTONS && !more_moves;
  offerButtons(buttonsFor(isAll ? others : []));
  if (others.length < moves.length) {
    const aboutOthers = others.length ? ` Other moves ${isAll ? "have a button" : "can be typed"}.` : "";
    return howToClick(turn) + aboutOthers;
  }
  return isAll ? "Choose a move, or type one." : `Type a move, such as “${moves[0]?.label}”.`;
}

/**
 * Lists the moves so far, each with who then wins if that has been worked out, and scrolls to the last.
 * @param {Replies["turn"]["steps"]} steps
 */
function showHistory(steps) {
  const lines = steps.map(({ made, words }, count) => {
    const verdict = after(match.moves.slice(0, count + 1))?.turn.verdict ?? "";
    return make("li", {}, `${isYours(count) ? "You" : "lastmove"}: ${made} → ${words}. `, make("span", { className: "spoiler" }, verdict));
  });
  part("history").replaceChildren(...lines);
  part("history").scrollTop = part("history").scrollHeight;
}

/**
 * Tells the position and, in a game that has them, the sides and the points.
 * @param {Turn} turn
 */
function standing(turn) {
  const position = turn.words === turn.position ? `Position ${turn.position}` : turn.words;
  const sides = turn.mover ? `You are ${match.as_right ? "Right, and lastmove is Left" : "Left, and lastmove is Right"}. ` : "";
  // The mover's points come first.
  const [yourPoints, otherPoints] = (isYours() ? turn.points : turn.points?.toReversed()) ?? [];
  const points = yourPoints ? `Points: you ${yourPoints}, lastmove ${otherPoints}.` : "";
  return `${position}. ${sides}${points}`;
}

/**
 * Says how a game ended that has come to its last position.
 * @param {Turn} turn
 */
function result(turn) {
  const stuck = `${isYours() ? "You have" : "lastmove has"} no move${turn.ending}.`;
  if (turn.is_draw) return `${stuck} It is a draw.`;
  return `${stuck} ${turn.mover_wins === isYours() ? "You win!" : "lastmove wins."}`;
}

/**
 * Announces the end, asks for the player's move, or sets the timer for lastmove's.
 * @param {Replies["turn"]} now
 */
function goOn({ turn, steps }) {
  const made = steps.at(-1)?.made;
  const lastMove = made && isYours() ? `lastmove: ${made}. ` : "";
  const best = turn.best;
  if (!best) {
    say(lastMove + result(turn));
  } else if (isYours()) {
    say(`${lastMove}Your move${turn.mover ? `, as ${turn.mover}` : ""}. ${prompt(turn)}`);
  } else {
    say("lastmove is moving…");
    replyTimer = setTimeout(() => answer(best), PAUSE);
  }
}

/** Gives the focus to a piece or a button for a move or, if there is none, to the board. */
function focusMoves() {
  const next = part("heaps").querySelector("button[tabindex='0']") ?? part("choices").firstElementChild;
  (next instanceof HTMLElement ? next : part("heaps")).focus({ preventScroll: true });
}

/** Shows the position in play, and goes on from there. */
function show() {
  const now = after(match.moves);
  const turn = now?.turn ?? null;
  const hadFocus = [part("heaps"), part("choices")].some((holder) => holder.contains(document.activeElement));
  clearTimeout(replyTimer);
  setStale(part("play-section"), false);
  unmarkBoxes(part("play-section"));
  drawBoard(turn, { options: yourTurn()?.moves.flatMap(optionsOf) ?? [], choose });
  offerButtons([]);
  // A button that is disabled would lose the focus.
  part("move").ariaDisabled = part("hint").ariaDisabled = String(!yourTurn());
  part("undo").ariaDisabled = String(undoable() < 0);
  showHistory(now?.steps ?? []);
  part("invariant").replaceChildren(...(turn ? [make("b", {}, "How the winner plays. "), turn.invariant] : []));
  part("goal").replaceChildren(...rich(turn?.goal ?? ""));
  part("standing").textContent = turn ? standing(turn) : "";
  if (now) goOn(now);
  else say("Working out who wins…");
  if (hadFocus) focusMoves();
  for (const watcher of watchers) watcher(turn);
}

/** Shows the game in play, as far as its moves are legal. */
async function resume() {
  if (!after(match.moves) && !part("play-section").classList.contains("stale")) show();
  const fault = await workOut(match.moves);
  if (fault?.moves_made !== undefined) {
    match = { ...match, moves: match.moves.slice(0, fault.moves_made) };
    return resume();
  }
  show();
  if (fault) part("news").replaceChildren(...faultWords(fault, field("position")));
}

/**
 * @param {Match} given
 * @param {Replies["turn"]} [first] what the solver has said of its start already
 */
function begin(given, first) {
  known.clear();
  if (first) known.set("[]", first);
  match = given;
  field("position").value = given.from;
  menu("as").value = given.as_right ? "Right" : "Left";
  if (given.from.trim()) return resume();
  show();
  say("Give a position to play from, such as 10, [3, 5, 7] or (4, 7).");
}

/** Ends play under the present rules. The board stays as it is. */
export function stopPlay() {
  clearTimeout(replyTimer);
  game = null;
  known.clear();
  for (const watcher of watchers) watcher(null);
}

/**
 * Sets up play under these rules, unless they are `null`.
 * @param {Game | null} rules
 * @param {string} position to play from, unless there is a game in play
 * @param {Match | null} inPlay
 */
export function showPlay(rules, position, inPlay) {
  game = rules;
  if (rules) begin(inPlay ?? { from: position, you_start: true, as_right: rules.right_first, moves: [] });
}

/**
 * Starts a new game, unless the position is refused. Back then restores a game in which moves were made.
 * @param {Match} given
 */
async function start(given) {
  if (!after(match.moves)) {
    amendAddress({ match: given });
    return begin(given);
  }
  setBusy("play-section", true);
  say("Working out who wins…");
  const trial = await ask("turn", { ...game, right_first: given.as_right === given.you_start, position: given.from }, "start");
  setBusy("play-section", false);
  if ("error" in trial) {
    const goesOn = match.moves.length > 0 && after(match.moves)?.turn.best;
    return part("news").replaceChildren(...faultWords(trial.error, field("position")), goesOn ? ". The game in play goes on." : "");
  }
  if (match.moves.length === 0) amendAddress({ match: given });
  else leaveFor({ match: given });
  begin(given, trial);
}

/**
 * Starts a game from this position, in which the player moves first, and scrolls to it.
 * @param {string} from
 */
export function playFrom(from) {
  start({ from, you_start: true, as_right: game?.right_first ?? false, moves: [] });
  goTo("play-section");
}

/** @param {boolean} you_start */
const fromForm = (you_start) => ({ from: field("position").value, you_start, as_right: menu("as").value === "Right", moves: [] });

/** In the middle of a game the player takes over the other side. Before the first move, whoever was to start still does. */
function changeSide() {
  if (match.moves.length === 0) return start(fromForm(match.you_start));
  const given = { ...match, as_right: !match.as_right, you_start: !match.you_start };
  amendAddress({ match: given });
  begin(given);
}

function undo() {
  if (undoable() < 0) return;
  match = { ...match, moves: match.moves.slice(0, undoable()) };
  amendAddress({ match });
  resume();
}

/** While the answers are covered, a hint gives the move and no reason. */
function hint() {
  const turn = yourTurn();
  if (!turn?.best) return;
  const isGood = turn.mover_wins || turn.is_draw || turn.points !== undefined;
  const bare = isGood ? `Try this: ${turn.best.label}.` : "No move wins from here against best play.";
  say(isTrying() ? bare : `${turn.verdict} ${turn.hint}`);
  if (isGood) highlight("hinted", optionsOf(turn.best)[0]?.taken.map((stretch) => ({ ...stretch, end: stretch.start })) ?? []);
}

onSubmit("start", (pressed) => start(fromForm(pressed?.id !== "it-starts")));
menu("as").addEventListener("change", changeSide);
onSubmit("moving", async () => {
  const typed = field("typed").value;
  // What has been typed meanwhile is the next move.
  if (yourTurn() && (await move(typed, field("typed"))) && field("typed").value === typed) field("typed").value = "";
});
part("undo").addEventListener("click", undo);
part("hint").addEventListener("click", hint);
