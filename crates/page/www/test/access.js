// WCAG 2.2 AA, as far as axe-core and a ruler can tell.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { at, says } from "./harness.js";

const LEVELS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

export default function ({ open, browserName }) {
  test("choosing a heap by keyboard draws its moves, and focus shows on an outlined cell", async (context) => {
    const page = await open(context);
    await says(page, "#chosen", "18");
    await page.locator("#it-starts").focus();
    for (const key of ["Tab", "ArrowUp", "ArrowLeft", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
    await says(page, "#chosen", "9 mod 7 is 2");
    const options = page.locator(".cell.option");
    assert.deepEqual(await options.evaluateAll((cells) => cells.map((cell) => cell.firstChild.textContent)), ["4", "6", "7"]);
    assert.deepEqual([await page.locator("#paths path").count(), await page.locator("#paths .winning").count()], [3, 1]);
    const outline = () => options.last().evaluate((cell) => getComputedStyle(cell).outline);
    const plain = await outline();
    for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
    assert.notEqual(await outline(), plain);
  });

  test("on a phone each part is one tap from the top, and a grid keeps its row numbers", async (context) => {
    const page = await open(context, at("take"));
    await page.setViewportSize({ width: 360, height: 740 });
    await page.locator("#rules").fill("wythoff");
    await says(page, "#proof h3", "Anchor");
    await says(page, "#chosen", "Position");
    for (const [tab, heading] of [["Theorem", "theorem"], ["Proof", "proof"], ["Play", "play"], ["Pattern", "picture"]]) {
      await page.evaluate(() => scrollTo(0, 0));
      await page.locator("#tabs").getByText(tab).click();
      const [tabs, title] = await Promise.all(["#tabs", `#${heading}-heading`].map((id) => page.locator(id).boundingBox()));
      assert.ok(tabs.y + tabs.height <= title.y && title.y < 150, tab);
    }
    assert.ok((await page.locator("#scroll").evaluate((view) => view.scrollLeft)) > 0);
    assert.ok((await page.locator(".row-number").nth(3).boundingBox()).x >= (await page.locator("#scroll").boundingBox()).x);
    await says(page, "#plot-notes", "positions that the player to move loses");
    assert.ok(await page.locator("#plot-notes").evaluate((note) => note.scrollWidth <= note.clientWidth));
  });

  test("the focus stays in play, and Undo can be clicked twice in one place", async (context) => {
    const page = await open(context, at("take 1, 2", { from: "22" }));
    const isFocusInPlay = () => page.locator("#play-section").evaluate((section) => section.contains(document.activeElement));
    await page.locator(".stone.legal").last().focus();
    for (const heap of [21, 18, 15]) {
      await page.keyboard.press("Enter");
      await says(page, "#history", `→ ${heap}`);
      assert.ok(await isFocusInPlay());
      await says(page, "#news", "Your move");
      assert.ok(await isFocusInPlay());
      if (heap > 15) await page.locator(".stone.legal").nth(0).focus();
    }
    const { x, y } = await page.locator("#undo").boundingBox();
    await page.mouse.click(x + 5, y + 5, { clickCount: 2 });
    await says(page, "#standing", "Position 20");
    await page.keyboard.press("Enter");
    await says(page, "#standing", "Position 22");
    assert.equal(await page.evaluate(() => document.activeElement.id), "undo");
  });

  for (const [rules, width, colorScheme] of [["stones", 1400, "light"], ["dawson", 360, "dark"], ["wythoff", 360, "light"], ["staircase", 360, "dark"]]) {
    test(`${rules} is accessible at a width of ${width}`, async (context) => {
      const page = await open(context, at("take"));
      await page.setViewportSize({ width, height: 800 });
      await page.locator("#rules").fill(rules);
      if (browserName === "chromium") await page.emulateMedia({ colorScheme });
      await page.locator("#proof h3").first().waitFor();
      await page.locator("body:not(.unread):not(:has(section.stale:not([hidden]), .busy))").waitFor();
      await page.locator("#help summary").click();
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
      const sizes = await page.locator(".cell, .cell small").evaluateAll((cells) => cells.map((cell) => parseFloat(getComputedStyle(cell).fontSize)));
      assert.ok(Math.min(...sizes) >= 12);
      await page.evaluate(`${axe.source}; 0`);
      const { violations } = await page.evaluate((runOnly) => globalThis.axe.run({ runOnly, resultTypes: ["violations"] }), LEVELS);
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
    });
  }
}
