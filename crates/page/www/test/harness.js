// Opens the page in each browser and in both ways of running it. LASTMOVE names the command, and SITE the folder of
// static files. With WHOLE set, such as "firefox static" or "" for all four, every test runs in those combinations.
// PATIENCE is the longest wait in milliseconds.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after, before, describe } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const built = (path) => fileURLToPath(new URL(`../../../../target/${path}`, import.meta.url));
const which = (name) => String(execFileSync("which", [name])).trim();

export const binary = process.env.LASTMOVE ?? built("debug/lastmove");
export const site = process.env.SITE ?? built("ci-site");

export const BROWSERS = {
  chromium: () => chromium.launch({ executablePath: which("chromium") }),
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: which("firefox-esr") }),
};

export const HOSTS = {
  async served(port = 0) {
    const server = spawn(binary, ["serve", "--port", String(port)], { stdio: ["ignore", "pipe", "inherit"] });
    const home = String(await once(server.stdout, "data")).match(/http\S+/)[0];
    return { home, stop: () => server.kill() && once(server, "exit") };
  },
  // It serves under a path, and does not know the type of a .wasm file.
  async static(port = 0) {
    const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
    const server = createServer(async (request, response) => {
      const name = request.url === "/a/class/" ? "index.html" : basename(request.url);
      const bytes = request.url.startsWith("/a/class/") && (await readFile(join(site, name)).catch(() => null));
      response.writeHead(bytes ? 200 : 404, { "Content-Type": types[extname(name)] ?? "application/octet-stream" }).end(bytes || "");
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
    const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
    return { home: `http://127.0.0.1:${server.address().port}/a/class/`, stop };
  },
};

/** Debian's Firefox cannot be told which media features to pretend to have. */
export const OWN_MEDIA = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };

export const at = (rules, more = {}) => `#${new URLSearchParams({ rules, ...more })}`;

/** Waits for a text. What is left from earlier rules does not count, unless the selector asks for that. */
export function says(page, selector, text) {
  const current = selector.includes("stale") ? "*" : ":not(.stale *)";
  return page.locator(selector).and(page.locator(current)).filter({ hasText: text }).first().waitFor();
}

/** Waits until the rules have been read, and the page is set up for them. */
export const ready = (page) => page.locator("body:not(.unread):not(:has(#play-section.stale:not([hidden])))").waitFor();

export async function submit(page, selector, text) {
  await ready(page);
  await page.locator(selector).fill(text);
  await page.keyboard.press("Enter");
}

export const downloaded = (page, label) => page.locator("a[download]", { hasText: label }).getAttribute("download");

/** Chooses a classic by the start of its description. */
export async function pickClassic(page, title) {
  const label = await page.locator("#classics option", { hasText: title }).first().textContent();
  await page.locator("#classics").selectOption({ label });
}

/** Calls `tests` for each combination. A page that throws, logs a bad number, or asks for anything from elsewhere, fails its test. */
export function everywhere(tests) {
  for (const browserName of Object.keys(BROWSERS)) {
    for (const hostName of Object.keys(HOSTS)) {
      if (!`${browserName} ${hostName}`.includes(process.env.WHOLE ?? "")) continue;
      describe(`${browserName}, ${hostName}`, () => {
        let browser, host, window;
        before(async () => {
          [browser, host] = await Promise.all([BROWSERS[browserName](), HOSTS[hostName]()]);
          window = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...OWN_MEDIA });
          window.setDefaultTimeout(Number(process.env.PATIENCE ?? 40_000));
        });
        after(() => Promise.all([browser?.close(), host?.stop()]));
        async function open(context, address = "", home = host.home) {
          const [page, complaints] = [await window.newPage(), []];
          page.on("pageerror", (error) => complaints.push(error.message));
          page.on("console", (message) => message.text().includes("NaN") && complaints.push(message.text()));
          page.on("request", (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(home) || complaints.push(request.url()));
          context.after(() => page.close().then(() => assert.deepEqual(complaints, [])));
          await page.goto(home + address);
          return page;
        }
        tests({ open, browserName, hostName });
      });
    }
  }
}
