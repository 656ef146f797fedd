// Asks again until there is an answer, for both ways of running.

/** How long to wait after a failure, in milliseconds. */
const PAUSE = 1500;

/**
 * The result of the first attempt that does not throw.
 * @param {() => Promise<any>} attempt
 * @param {string} excuse why there is no answer yet
 * @param {AbortSignal} signal ends the attempts
 * @param {(message: string) => void} report is given the excuse, and then an empty text once there is an answer
 * @returns {Promise<any>}
 */
export async function retried(attempt, excuse, signal, report) {
  while (!signal.aborted) {
    try {
      const reply = await attempt();
      report("");
      return reply;
    } catch {
      if (!signal.aborted) report(excuse);
      await new Promise((resolve) => setTimeout(resolve, PAUSE));
    }
  }
}
