// The pattern, the plot, the proof and the game show one position, and the answers can be covered.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, ready, says, submit } from "./harness.js";

/** The colours of the plot's pixels that are not clear, each as one string. */
const plotColours = (page) =>
  page.locator("#canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const solid = new Set();
    for (let at = 0; at < data.length; at += 4) if (data[at + 3] === 255) solid.add(data.slice(at, at + 3).join());
    return [...solid];
  });

export default function ({ open, browserName }) {
  test("a cell can be played from, the pattern follows play, and the proof concludes for it", async (context) => {
    const page = await open(context);
    await says(page, "#chosen", "18");
    await page.locator('.cell[aria-label^="20:"]').click();
    await says(page, "#chosen", "Position 20");
    await page.getByRole("button", { name: "Play from here" }).click();
    await says(page, ".cell[aria-current]", "20");
    await submit(page, "#typed", "2");
    await says(page, ".cell[aria-current]", "15");
    await page.getByRole("button", { name: "Conclude for 15" }).click();
    await says(page, "#proof", "from 15 the second player wins");
    await page.getByRole("button", { name: "Back to all positions" }).click();
    await page.locator("#proof", { hasText: "Invariant", hasNotText: "from 15" }).waitFor();
  });

  test("the plot says what is pointed at, zooms, and follows the theme", async (context) => {
    const page = await open(context, at("nim"));
    await says(page, "#readout", "Point at");
    const { width, height } = await page.locator("#canvas").boundingBox();
    await page.locator("#canvas").hover({ position: { x: width / 2 + 22, y: height / 2 - 9 } });
    await says(page, "#readout", /^n = (\d+), nim-value = \1$/);
    const range = async () => (await page.locator("#canvas").getAttribute("aria-label")).match(/\d+/g).map(Number);
    const [, last] = await range();
    await page.locator("#zoom-in").click();
    const [from, to] = await range();
    assert.ok(from > 0 && to < last);
    await page.locator("#canvas").press("ArrowRight");
    assert.ok((await range())[0] > from);
    await page.locator("#zoom-all").click();
    assert.deepEqual(await range(), [0, last]);
    if (browserName !== "chromium") return;
    await page.emulateMedia({ colorScheme: "dark" });
    await page.locator("#rules").fill("take 1, 2");
    await says(page, "#plot-notes", "Period 3");
    const colours = await plotColours(page);
    assert.ok(colours.includes("232,235,243") && !colours.includes("255,255,255"));
  });

  test("a slider sets a parameter", async (context) => {
    const page = await open(context, at("bachet", { param: "k=3" }));
    await says(page, "#theorem .proved", "n mod 4");
    await page.getByRole("slider").press("ArrowRight");
    await says(page, "#theorem .proved", "n mod 5");
    assert.equal(await page.locator("#param-k").inputValue(), "4");
    await page.locator("#param-k").fill("2^3");
    assert.equal(await page.getByRole("slider").count(), 0);
  });

  test("one split is drawn at a time, as a fork under the numbers", async (context) => {
    const page = await open(context, at("kayles"));
    await says(page, "#chosen", "Position 18");
    const count = (selector) => page.locator(selector).count();
    assert.deepEqual([await count("#paths path"), await count("#paths circle"), await count(".cell.option")], [2, 1, 2]);
    assert.equal(await page.locator(".cell small").first().evaluate((value) => getComputedStyle(value).zIndex), "1");
    await page.locator("#from-here select").selectOption("take 2, leaving 16");
    assert.deepEqual([await count("#paths path"), await count("#paths circle")], [1, 0]);
  });

  test("where the players differ, a winning move ends on a cell that the mover wins", async (context) => {
    const page = await open(context, at("left take 1, 3; right take 2, 3"));
    await says(page, "#chosen", "The winning moves are");
    const labels = await page.locator(".cell.option").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
    assert.deepEqual(labels, ["15: Left wins, whoever starts", "17: Left wins, whoever starts"]);
  });

  test("draws are pictured, and a game without a theorem is told the reason", async (context) => {
    const page = await open(context, at("take 1, 2; move n+3 if n % 10 == 6; endless draw"));
    await says(page, ".cell.draw", "6");
    await says(page, ".legend", "A draw");
    await page.locator("#rules").fill("cutcake");
    await says(page, "#theorem .unknown", "No pattern proved: it splits heaps and has no nim-values");
  });

  test("the answers can be covered, also in a shared address, while a hypothesis is still judged", async (context) => {
    const teacher = await open(context);
    await teacher.locator("#try-first").check();
    const page = await open(context, await teacher.evaluate(() => location.hash));
    await submit(page, "#typed", "take 2");
    await says(page, "#news", "lastmove: take");
    await page.locator("#hint").click();
    await submit(page, "#claim", "n mod 3 = 0");
    await says(page, "#ruling .false", "Counter-example");
    assert.doesNotMatch(await page.locator("body").innerText(), /mod\s7|% 7|Period/);
    await page.locator("#reveal").click();
    await says(page, "#theorem .proved", "n mod 7");
    assert.doesNotMatch(await page.evaluate(() => location.hash), /try/);
    await page.locator("#classics").selectOption({ index: 2 });
    assert.ok(await page.locator("#try-first").isChecked());
  });

  test("the answers stay covered on going back", async (context) => {
    const page = await open(context, at("take 1, 2", { from: "9" }));
    await says(page, "#standing", "Position 9");
    await page.locator("#classics").selectOption({ index: 2 });
    await page.locator("#try-first").check();
    await page.goBack();
    await says(page, "#standing", "Position 9");
    assert.ok(await page.locator("#theorem").isHidden());
  });

  test("a hypothesis can be about the starts alone, and the samples have the game's own names", async (context) => {
    const page = await open(context, at("fibonacci-nim"));
    await page.locator("#at-start").check();
    await submit(page, "#claim", "n = 0 or n is a Fibonacci number");
    await says(page, "#ruling .proved", "for every start");
    await page.locator("#rules").fill("wythoff");
    await page.locator("#claim[placeholder='such as: a mod 4 = 0']").waitFor();
    assert.equal(await page.locator("#layout").getAttribute("placeholder"), "such as: t (a b)*t");
  });

  test("a mistyped start leaves the board as it is", async (context) => {
    const page = await open(context, at("coins", { from: "(3, 1, 4, 2)" }));
    await says(page, "#news", "Your move");
    await page.locator("#position").fill("2,5,9,2");
    await page.locator("#you-start").click();
    await says(page, "#news", "(2, 5, 9, 2)");
    assert.equal(await page.locator(".coin").count(), 4);
  });

  if (browserName === "chromium") {
    test("a program can be copied", async (context) => {
      const page = await open(context);
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await ready(page);
      await page.getByText("Write it").click();
      await page.locator("#program").getByRole("button", { name: "Copy" }).click();
      await says(page, "#program", "Copied");
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await page.locator(".listing").textContent());
    });
  }
}
