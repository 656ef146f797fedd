// A game against the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, says, submit } from "./harness.js";

export default function ({ open }) {
  test("a game is played by clicking stones, with a hint and an undo", async (context) => {
    const page = await open(context, at("stones", { from: "9" }));
    await says(page, "#heaps b", /^9$/);
    await page.locator(".stone").nth(8).click();
    await says(page, "#news", "No move starts there");
    await page.locator('.stone[aria-label="take 5"]').click();
    await says(page, "#news", "lastmove: take 3. You have no move. lastmove wins.");
    await page.locator("#undo").click();
    await page.locator("#hint").click();
    await says(page, "#news", "A winning move is to take 2.");
    await page.locator(".hinted").click();
    await says(page, "#history", "7 mod 7 is 0, so the player to move loses");
    await says(page, "#invariant", "n mod 7 is 0 or 1");
  });

  test("a stone with two moves asks which, and a lost page makes the least move", async (context) => {
    const page = await open(context, at("wythoff", { from: "(4, 6)" }));
    await says(page, "#news", "Your move");
    await page.locator(".stones").first().locator(".stone").last().click();
    const wording = await page.locator("#choices button", { hasText: "Take 1 from both" }).textContent();
    await page.locator("#typed").fill(wording);
    await page.keyboard.press("Enter");
    await says(page, "#news", "lastmove: ");
    assert.match(await page.locator("#standing").textContent(), /Position \((2, 5|3, 4)\)/);
  });

  test("of two equal heaps, the one that was clicked changes, and a move typed meanwhile is kept", async (context) => {
    const page = await open(context, at("take 1, 2", { from: "[5, 5]" }));
    await page.locator(".stones").nth(1).locator(".stone.legal").last().click();
    await page.locator("#typed").fill("take");
    await says(page, "#history", "→ [5, 4]");
    await says(page, "#news", "lastmove: ");
    assert.equal(await page.locator("#typed").inputValue(), "take");
  });

  test("heaps that are not drawn get a prompt that fits", async (context) => {
    const page = await open(context, at("stones", { from: "10^18" }));
    await says(page, "#news", "Choose a move, or type one.");
    await page.locator("#choices button", { hasText: "Take 2" }).click();
    await says(page, "#history", "999999999999999998");
  });

  test("rows of Kayles keep their order, and empty ones go", async (context) => {
    const page = await open(context, at("kayles", { from: "10" }));
    await page.locator(".stone.legal").nth(7).click();
    await page.getByRole("button", { name: "Take 1, leaving 7 and 2", exact: true }).click();
    await says(page, "#history", "→ [7, 2]");
    const short = await open(context, at("kayles", { from: "[4, 1, 3]" }));
    await short.locator(".stones").nth(1).locator(".legal").click();
    await says(short, "#history", "→ [4, 3]");
  });

  test("a coin is taken by a click whatever it is worth, or by its name, and lastmove's is shown as it goes", async (context) => {
    const page = await open(context, at("coins", { from: "(500, 5, -1, 3, 9, 2)" }));
    await page.locator(".coin.legal", { hasText: "500" }).click();
    await page.locator(".coin.taken").waitFor();
    await says(page, "#history", "You: take the left coin, scoring 500");
    await says(page, "#news", "Your move");
    await submit(page, "#typed", "Take the right coin");
    await says(page, "#history", "You: take the right coin");
  });

  test("a staircase has steps and a floor", async (context) => {
    const page = await open(context, at("staircase", { from: "(0, 2, 3)" }));
    await says(page, "#news", "Your move");
    assert.deepEqual(await page.locator(".slab small").allTextContents(), ["floor", "step 1", "step 2"]);
    const tops = await page.locator(".slab").evaluateAll((slabs) => slabs.map((slab) => slab.offsetTop));
    assert.ok(tops[0] > tops[1] && tops[1] > tops[2]);
    await page.locator(".step").nth(1).locator(".legal").first().click();
    await says(page, "#history", "move 2 from step 1 to the floor → (2, 0, 3)");
  });

  test("the rule of misère play is said before and after", async (context) => {
    const page = await open(context, at("take 1; misere", { from: "2" }));
    await says(page, "#goal", "Whoever cannot move wins");
    await page.locator(".stone.legal").click();
    await says(page, "#news", "You have no move, and in misère play whoever cannot move wins. You win!");
  });

  test("Fibonacci nim opens at a start, and says its limit in words", async (context) => {
    const page = await open(context, at("fibonacci-nim"));
    await says(page, "#standing", "12 stones, take at most 11");
    await submit(page, "#typed", "take 1");
    await says(page, "#history", "11 stones, take at most 2");
  });

  test("a long game opens with one question, up to its first illegal move, and slow work shows", async (context) => {
    const moves = Array.from({ length: 20 }, (_, count) => ["move", `to (${49 - count}, 50)`]);
    const page = await open(context, at("take"));
    let questions = 0;
    page.on("request", (request) => (questions += Number(request.postData()?.includes("to (49") ?? 0)));
    const address = new URLSearchParams([["rules", "wythoff"], ["from", "(50, 50)"], ...moves, ["move", "to (99, 99)"]]);
    await page.evaluate((hash) => (location.hash = hash), `#${address}`);
    await says(page, "#standing", "Position (30, 50)");
    assert.ok(questions <= 2);
    assert.equal(await page.locator("#history li").count(), 20);
    const slow = await open(context, at("squares"));
    await submit(slow, "#position", "10^18");
    await says(slow, "#play-section.busy", "Working out");
  });

  test("sides are named, and can be chosen", async (context) => {
    const page = await open(context, at("left take 1, 3; right take 2, 3", { from: "9" }));
    await says(page, "#standing", "You are Left");
    await says(page, "#caption", "Left's moves");
    await page.locator("#as").selectOption("Right");
    await says(page, "#news", "Your move, as Right");
    await page.locator("#right-first").check();
    await says(page, "#caption", "Right's moves");
    await says(page, "#chosen", "Right");
  });
}
