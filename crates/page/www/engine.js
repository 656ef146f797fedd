// Has the answers worked out by `lastmove serve`. The static site has another file of this name.

/** How long to wait before asking a silent server again, in milliseconds. */
const RETRY = 1500;

/**
 * @param {string} question
 * @param {object} about
 * @param {AbortSignal} signal ends the work
 * @param {(message: string) => void} report is told why there is no answer yet, and then that there is one
 * @returns {Promise<any>}
 */
export async function workOut(question, about, signal, report) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(about), signal };
  while (!signal.aborted) {
    try {
      const response = await fetch(`page/${question}`, request);
      const tooLong = "this is more text than the page takes; the installed program reads more";
      const reply = response.ok ? await response.json() : { error: { message: response.status === 413 ? tooLong : await response.text() } };
      report("");
      return reply;
    } catch {
      if (!signal.aborted) report("The server does not answer. Start it again with “lastmove serve”, and this page will go on by itself.");
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }
}
