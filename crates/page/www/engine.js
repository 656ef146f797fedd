// Has the answers worked out by `lastmove serve`. The static site has another file of this name.

import { retried } from "./retry.js";

const SILENT = "The server does not answer. Start it again with “lastmove serve”, and this page will go on by itself.";
const TOO_LONG = "this is more text than the page takes; the installed program reads more";

const PAYLOAD_TOO_LARGE = 413;

/**
 * Posts a question to the server, again and again until it replies.
 * @param {string} question
 * @param {object} about
 * @param {AbortSignal} signal ends the work
 * @param {(message: string) => void} report is told why there is no answer yet, and then that there is one
 * @returns {Promise<any>}
 */
export async function workOut(question, about, signal, report) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(about), signal };
  const attempt = async () => {
    const response = await fetch(`page/${question}`, request);
    if (response.ok) return response.json();
    const message = response.status === PAYLOAD_TOO_LARGE ? TOO_LONG : await response.text();
    return { error: { message } };
  };
  return retried(attempt, SILENT, signal, report);
}
