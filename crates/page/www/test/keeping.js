// The reader's work is not lost, and nothing of one game stays for the next.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, says } from "./harness.js";

export default function ({ open }) {
  test("Back and undo restore the rules that a classic replaced, and nothing is left over", async (context) => {
    const page = await open(context, at("take 1, 4"));
    await says(page, "#news", "Your move");
    await page.locator("#claim").fill("n > 3");
    const value = (selector) => page.locator(selector).inputValue();
    await page.locator("#classics").selectOption({ label: "dawson" });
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

  test("rules that mean the same keep the game in play, and otherwise Back restores it", async (context) => {
    const page = await open(context, at("take 2, 3, 5", { from: "20", move: "take 5" }));
    await says(page, "#standing", "Position 13");
    await page.locator("#rules").fill("take 5, 3, 2 # the same");
    await page.waitForFunction(() => location.hash.includes("same"));
    await says(page, "#standing", "Position 13");
    await page.locator("#rules").fill("take 5, 3, 2,");
    await says(page, "#fault", "Expected");
    await page.locator("#rules").fill("take 2..3, 5");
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
    await page.locator("#claim").fill("n mod 4+1 == 0");
    await page.keyboard.press("Enter");
    await says(page, "#ruling", "you may mean");
    await says(page, "#ruling", "Counter-example");
    const wide = await open(context, at("move k for k in 0..n+300 if n < 20 and k >= 20; move n+1 if 20 <= n < 310"));
    await wide.locator("#cells .cell").nth(10).click();
    await says(wide, "#chosen", "go to 310");
  });

  test("the address keeps any text, and the game in play", async (context) => {
    const page = await open(context, at("param S; take S # a & b = 50%+"));
    await page.locator("#params input").fill("1..=4");
    await says(page, "#theorem .proved", "n mod 5 is 0");
    await page.locator("#position").fill("13");
    await page.locator("#you-start").click();
    await says(page, "#standing", "Position 13");
    await page.locator("#typed").fill("take 3");
    await page.keyboard.press("Enter");
    await says(page, "#standing", "Position 9");
    const other = await open(context, await page.evaluate(() => location.hash));
    await says(other, "#standing", "Position 9");
    assert.equal(await other.locator("#params input").inputValue(), "1..=4");
    assert.equal(await other.locator("#rules").inputValue(), "param S; take S # a & b = 50%+");
  });
}
