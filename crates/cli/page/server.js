// Asks the server, which has all the game logic. A new question on a line cancels the one before it.

/**
 * @typedef {{rules: string, params: Record<string, string>, right_first: boolean}} Game
 * @typedef {{message: string, refuted?: boolean, span?: [number, number] | null}} Fault
 * @typedef {{status: "proved" | "computed" | "conjectured" | "unknown", statement: string, held_below?: string, up_to?: string}} Pattern
 * @typedef {{html: string, certificate: string, lean: string | null, no_lean: string | null}} Proof
 * @typedef {{position: string, loses: boolean, value: number | null}} Cell
 * @typedef {{label: string, to: string, leaves: string[], stones: [number, number, number][]}} Move
 *
 * @typedef {object} Picture
 * @property {string} caption
 * @property {[string, string] | null} axes
 * @property {number} columns
 * @property {(Cell | null)[]} cells
 * @property {number} plot_to
 * @property {string | null} start
 *
 * @typedef {object} Turn
 * @property {string} position
 * @property {"Left" | "Right" | null} mover
 * @property {boolean} mover_wins
 * @property {{label: string, stones: number | null}[]} rows
 * @property {Move[]} moves
 * @property {boolean} more_moves
 * @property {Move | null} best
 * @property {string} verdict
 * @property {string} hint
 * @property {string} invariant
 *
 * @typedef {object} Replies
 * @property {{name: string, rules: string}[]} classics
 * @property {{params: string[], words?: string, partizan?: boolean, fault?: string, warnings?: string[]}} read
 * @property {{outcomes: Pattern, values?: Pattern | null, quotient?: Pattern | null, canonical?: Pattern | null, proof: Proof | null}} theorem
 * @property {{statement: string, warnings: string[]}} claim
 * @property {{picture: Picture | null}} picture
 * @property {{svg: string}} plot
 * @property {{turn: Turn, made: string | null}} turn
 */

/** @type {Map<string, AbortController>} */
const lines = new Map();

/** @param {string} line */
export function cancel(line) {
  lines.get(line)?.abort();
}

export function cancelAll() {
  lines.forEach((line) => line.abort());
}

/**
 * A cancelled question is never answered, so what waits for it does not run.
 * @template {keyof Replies} Question
 * @param {Question} question
 * @param {Partial<Game> & {claim?: string, to?: string, position?: string, typed?: string}} about
 * @param {string} [line]
 * @returns {Promise<Replies[Question] | {error: Fault}>}
 */
export async function ask(question, about, line = question) {
  cancel(line);
  const own = new AbortController();
  lines.set(line, own);
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(about) };
  const reply = await fetch(`/page/${question}`, { ...request, signal: own.signal })
    .then(async (response) => {
      if (response.ok) return response.json();
      const tooLong = "this is more text than the page takes; the lastmove command reads longer rules";
      return { error: { message: response.status === 413 ? tooLong : await response.text() } };
    })
    .catch(() => ({ error: { message: "the server does not answer; start it again with `lastmove serve`" } }));
  return own.signal.aborted ? new Promise(() => {}) : reply;
}
