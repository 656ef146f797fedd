// The reader's work is not lost, and nothing of one game stays for the next.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, downloaded, pickClassic, ready, says, submit } from "./harness.js";

export default function ({ open }) {
  test("Back and undo restore the rules that a classic replaced, and nothing is left over", async (context) => {
    const page = await open(context, at("take 1, 4"));
    await says(page, "#news", "Your move");
    await page.locator("#claim").fill("n > 3");
    const value = (selector) => page.locator(selector).inputValue();
    await pickClassic(page, "Dawson's chess");
    await says(page, "#theorem .proved", "34");
    assert.equal(await value("#claim"), "");
    await page.evaluate(() => history.back());
    await says(page, "#theorem .proved", "n mod 5");
    assert.deepEqual([await value("#rules"), await value("#classics")], ["take 1, 4", ""]);
    await page.locator("#help summary").click();
    await page.getByText("take 1..3; misere").click();
    await says(page, "#theorem .proved", "n mod 4 is 1");
    await page.locator("#rules").press("Control+z");
    await says(page, "#theorem .proved", "n mod 5");
  });

  test("after arrowing through the classics, Back leads to one's own rules with all their inputs", async (context) => {
    const page = await open(context, at("param k; take 1, k", { param: "k=4" }));
    await ready(page);
    await page.locator("#layout").fill("t n*t");
    await page.locator("#conjecture").check();
    await page.locator("#language").selectOption("rust");
    await page.locator("#classics").focus();
    for (const title of ["The Game of Stones", "Nim", "Bachet's game"]) {
      await page.keyboard.press("ArrowDown");
      await page.waitForFunction((title) => document.title === `${title} – lastmove`, title);
    }
    await page.locator("#back button").click();
    await says(page, "#theorem-section:not(.stale)", "n mod 5");
    const values = await Promise.all(["#rules", "#param-k", "#layout", "#language"].map((id) => page.locator(id).inputValue()));
    assert.deepEqual(values, ["param k; take 1, k", "4", "t n*t", "rust"]);
    assert.ok(await page.locator("#conjecture").isChecked());
    assert.equal(await page.title(), "param k; take 1, k – lastmove");
  });

  test("a parameter and the first player leave the address and the file names with their game", async (context) => {
    const page = await open(context, at("param k; left take 1; right take k", { param: "k=4", first: "right" }));
    await ready(page);
    await page.locator("#rules").fill("take 1, 2");
    await says(page, "#theorem .proved", "n mod 3");
    assert.equal(await page.evaluate(() => location.hash), at("take 1, 2"));
    assert.equal(await downloaded(page, "Certificate"), "take-1-2.json");
  });

  test("rules that mean the same keep the game in play, and otherwise Back restores it", async (context) => {
    const page = await open(context, at("take 2, 3, 5", { from: "20", move: "take 5" }));
    await says(page, "#standing", "Position 13");
    await page.locator("#rules").fill("take 5, 3, 2 # the same");
    await page.waitForFunction(() => location.hash.includes("same"));
    await ready(page);
    await says(page, "#standing", "Position 13");
    await page.locator("#rules").fill("take 5, 3, 2,");
    await says(page, "#fault", "Expected");
    await page.locator("#rules").fill("take 2..3, 5");
    await ready(page);
    await says(page, "#standing", "Position 13");
    await page.locator("#rules").fill("take 2..3, 6");
    await says(page, "#theorem .proved", "n mod 9");
    await page.locator("#back button").click();
    await says(page, "#standing", "Position 13");
    assert.equal(await page.locator("#rules").inputValue(), "take 2..3, 5");
  });

  test("a mistyped start and a change of side keep the game, and Back undoes a new one", async (context) => {
    const page = await open(context, at("left take 1; right take 2", { from: "20", move: "take 1" }));
    await says(page, "#standing", "Position 17. You are Left");
    await page.locator("#position").fill("2o");
    await page.locator("#you-start").click();
    await says(page, "#news", "The game in play goes on");
    await says(page, "#standing", "Position 17");
    await page.locator("#as").selectOption("Right");
    await says(page, "#standing", "Position 16. You are Right");
    await page.locator("#position").fill("7");
    await page.locator("#you-start").click();
    await says(page, "#standing", "Position 7");
    await page.locator("#back button").click();
    await says(page, "#standing", "Position 16. You are Right");
  });

  test("a reply among a billion moves is made, and a hint among thousands can be typed", async (context) => {
    const stairs = await open(context, at("staircase", { from: "(0,10^9,5,10^8)", starts: "lastmove" }));
    await says(stairs, "#news", "Your move");
    const pins = await open(context, at("kayles", { from: "2500" }));
    await says(pins, "#news", "Your move");
    await pins.locator("#typed").fill("take 2, leaving 1249 and 1249");
    await pins.keyboard.press("Enter");
    await says(pins, "#history", "[1249, 1249]");
  });

  test("a refuted claim keeps its warning, and the pattern has the winning moves past the first 200", async (context) => {
    const page = await open(context, at("take 200..300, 401"));
    await submit(page, "#claim", "n mod 4+1 == 0");
    await says(page, "#ruling", "you may mean");
    await says(page, "#ruling", "Counter-example");
    const wide = await open(context, at("move k for k in 0..n+300 if n < 20 and k >= 20; move n+1 if 20 <= n < 310"));
    await says(wide, "#chosen", "Position");
    await wide.locator("#cells .cell").nth(10).click();
    await says(wide, "#from-here", "go to 310 (wins)");
  });

  test("the address keeps any text, and the game in play", async (context) => {
    const page = await open(context, at("param S; take S # a & b = 50%+"));
    await page.locator("#param-S").fill("1..=4");
    await says(page, "#theorem .proved", "n mod 5 is 0");
    await ready(page);
    await page.locator("#position").fill("13");
    await page.locator("#you-start").click();
    await says(page, "#standing", "Position 13");
    await page.locator("#typed").fill("take 3");
    await page.keyboard.press("Enter");
    await says(page, "#standing", "Position 9");
    const other = await open(context, await page.evaluate(() => location.hash));
    await says(other, "#standing", "Position 9");
    assert.equal(await other.locator("#param-S").inputValue(), "1..=4");
    assert.equal(await other.locator("#rules").inputValue(), "param S; take S # a & b = 50%+");
  });
}
