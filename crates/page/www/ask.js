// Asks the solver, which has all the game logic. A new question on a line cancels the one before it.

import { part } from "./dom.js";
import { workOut } from "./engine.js";

/** @import { Fault, Form, Game, Replies } from "./replies.js" */

/**
 * For each line, what cancels its last question.
 * @type {Map<string, AbortController>}
 */
const lines = new Map();
/** These are about no game, so new rules do not cancel them. */
const LASTING = ["classics", "check"];

/** @param {string} line */
export function cancel(line) {
  lines.get(line)?.abort();
}

/** Cancels each question that is about the game. */
export function cancelAll() {
  for (const [line, controller] of lines) {
    if (!LASTING.includes(line)) controller.abort();
  }
}

/**
 * Shows why the solver does not answer. An empty message takes that away.
 * @param {string} message
 */
function report(message) {
  if (part("trouble").textContent !== message) part("trouble").textContent = message;
}

/**
 * A cancelled question is never answered, so what waits for it does not run.
 * @template {keyof Replies} Question
 * @param {Question} question
 * @param {Partial<Game> & {claim?: string, direction?: string, at_start?: boolean, to?: string, position?: string, moves?: string[], certificate?: string, program?: Form}} about
 * @param {string} [line]
 * @returns {Promise<Replies[Question] | {error: Fault}>}
 */
export async function ask(question, about, line = question) {
  cancel(line);
  const controller = new AbortController();
  lines.set(line, controller);
  const reply = await workOut(question, about, controller.signal, report);
  return controller.signal.aborted ? new Promise(() => {}) : reply;
}
