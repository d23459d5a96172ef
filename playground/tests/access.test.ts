import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { useBrowser } from "./support.ts";

const { visit } = useBrowser();

function focused(page: Page): Promise<string> {
  return page.evaluate(() => document.activeElement?.id || `${document.activeElement?.ariaLabel}`);
}

async function tabTo(page: Page, name: string, key = "Tab"): Promise<void> {
  for (let presses = 0; (await focused(page)) !== name; presses++) {
    assert(presses < 20, `${key} never reaches ${name}`);
    await page.keyboard.press(key);
  }
}

test("everything works by keyboard alone", async (t) => {
  const tab = await visit(t);
  const { page } = tab;
  const { keyboard } = page;
  assert.equal(await focused(page), "query");
  await keyboard.press(";");
  await tab.shows(/Path = .*\nPath = /);
  await tabTo(page, "menu", "Shift+Tab");
  await keyboard.press("ArrowDown");
  assert.match(await tab.program(), /^% A\* round/);
  await tabTo(page, "share");
  await keyboard.press("Enter");
  await page.waitForSelector("#link:focus");
  await keyboard.press("Escape");
  await tabTo(page, "new", "Shift+Tab");
  await keyboard.press("Enter");
  await keyboard.type("n(1). n(2). n(3). bad bad.");
  await keyboard.press("Control+s");
  await tab.shows("Loaded, with errors.");
  await keyboard.press("F8");
  await page.waitForSelector(".cm-diagnostic");

  await tabTo(page, "query");
  await keyboard.type("n(X),");
  await keyboard.press("Shift+Enter");
  await keyboard.type("X > 0\n");
  await tab.shows(/X = 1 ;\n$/);
  await tabTo(page, "all");
  await keyboard.press("Space");
  await tab.shows(/X = 2 ;\nX = 3.\n$/);
  assert.equal(await focused(page), "all");
  await tabTo(page, "Program", "Shift+Tab");
  await keyboard.press("Control+Enter");
  await tab.shows(/X = 3.\nX = 1 ;\n$/);
  assert.equal(await tab.program(), "n(1). n(2). n(3). bad bad.");

  await tabTo(page, "query");
  await keyboard.type("write(go), repeat, fail\n");
  await tab.shows(/go$/);
  await keyboard.press("Escape");
  await tab.shows("Stopped");
  await keyboard.type("draft");
  const seen = [];
  for (const key of ["ArrowUp", "ArrowDown", "ArrowUp", "ArrowUp"]) {
    await keyboard.press(key);
    seen.push(await page.inputValue("#query"));
  }
  const loop = "write(go), repeat, fail";
  assert.deepEqual(seen, [loop, "draft", loop, "n(X),\nX > 0"]);
});

test("everything fits a phone, and the latest answer is in view", async (t) => {
  const [width, height] = [320, 640];
  const tab = await visit(t, { viewport: { width, height }, isMobile: true, hasTouch: true });
  await tab.write(`% ${"long ".repeat(50)}\nn(1).`);
  await tab.expect('format("~*c~n", [5000, 0\'x]), grid_draw(1-1, 9-3), n(X)', "X = 1.");
  await tab.page.getByAltText("cost").evaluate((image: HTMLImageElement) => image.decode());
  const parts = "header :is(button, select), #console button, #editor, #query, figure, .answer";
  for (const part of await tab.page.locator(parts).all()) {
    const box = await part.boundingBox();
    assert(box && box.x >= 0 && box.x + box.width <= width, `${part} is too wide`);
    assert(box.y >= 0 && box.y + box.height <= height, `${part} is out of view`);
  }
  assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), width);
});

function luminance(colour: string): number {
  const [red = 0, green = 0, blue = 0] = (colour.match(/\d+/g) ?? []).map(
    (part) => ((Number(part) / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test("text is legible in light and in dark", async (t) => {
  const tab = await visit(t);
  await tab.write("% note\nn(X, Lonely) :- X = 1.\nbad bad.");
  await tab.expect("writeln(out), n(X, _)", "X = 1.");
  for (const colorScheme of ["light", "dark"] as const) {
    await tab.page.emulateMedia({ colorScheme });
    for (const [ground, parts] of [
      [".cm-editor", ".cm-line, .cm-line span, .cm-gutterElement"],
      ["#console", "#pieces > *, #query"],
    ] as const) {
      const back = await tab.page.$eval(ground, (it) => getComputedStyle(it).backgroundColor);
      assert.equal(luminance(back) > 0.5, colorScheme === "light");
      const colours = await tab.page.$$eval(parts, (all) =>
        all.map((it) => getComputedStyle(it).color),
      );
      assert(new Set(colours).size >= 4);
      for (const colour of colours) {
        const ratio = (luminance(colour) + 0.05) / (luminance(back) + 0.05);
        assert(Math.max(ratio, 1 / ratio) >= 4.5, `${colour} on ${back}`);
      }
    }
  }
});
