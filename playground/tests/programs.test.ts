import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { type Tab, useBrowser } from "./support.ts";

const { visit, newProfile } = useBrowser();

async function linkOf({ page }: Tab): Promise<string> {
  await page.click("#share");
  await page.waitForSelector("dialog[open]");
  const link = await page.inputValue("#link");
  await page.keyboard.press("Escape");
  return link;
}

function hashOf(json: string): string {
  return `#program=${gzipSync(json).toString("base64url")}`;
}

async function opensLink({ page }: Tab): Promise<void> {
  await page.waitForFunction(() => document.querySelector("select")?.value === "link");
}

test("a program, its query and the history survive a reload", async (t) => {
  const tab = await visit(t);
  await tab.write("żółw('🐐').");
  await tab.expect("true", "true.");
  await tab.expect("żółw(X)", "X = ");
  await tab.reload();
  assert.equal(await tab.program(), "żółw('🐐').");
  assert.equal(await tab.page.inputValue("#query"), "żółw(X)");
  assert.equal(await tab.results(), "");
  await tab.page.press("#query", "ArrowUp");
  await tab.page.press("#query", "ArrowUp");
  assert.equal(await tab.page.inputValue("#query"), "true");
});

test("examples, New and Undo leave the user's programs alone", async (t) => {
  const tab = await visit(t);
  await tab.write("mine.");
  await tab.page.fill("#query", "half(typed");
  await tab.choose("The goat");
  assert.match(await tab.program(), /^% The goat/);
  await tab.page.press("#query", "ArrowUp");
  assert.equal(await tab.page.inputValue("#query"), "half(typed");
  await tab.page.press(".cm-content", "Control+z");
  assert.match(await tab.program(), /^% The goat/);
  await tab.write("second.");
  await tab.page.click("#new");
  assert.equal(await tab.program(), "");
  await tab.write("third.");
  await tab.reload();
  assert.deepEqual(await tab.ownTitles(), ["mine.", "second.", "third."]);

  tab.page.once("dialog", (dialog) => dialog.dismiss());
  await tab.page.click("#delete");
  assert.equal(await tab.program(), "third.");
  tab.page.once("dialog", (dialog) => dialog.accept());
  await tab.page.click("#delete");
  await tab.reload();
  assert.deepEqual(await tab.ownTitles(), ["mine.", "second."]);
  assert.equal(await tab.program(), "second.");
  const download = tab.page.waitForEvent("download");
  await tab.page.click("#download");
  assert.equal(await readFile(await (await download).path(), "utf8"), "second.");
});

test("a link carries a program, runs nothing, and destroys nothing", async (t) => {
  const sender = await visit(t);
  const program = ":- writeln(ran).\na('é 🐐 & # %').";
  await sender.write(program);
  await sender.page.fill("#query", "a(X)");
  const link = await linkOf(sender);

  const profile = await newProfile(t);
  const tab = await profile.open(link);
  await opensLink(tab);
  await tab.reload();
  await opensLink(tab);
  assert.equal(await tab.program(), program);
  await tab.page.press("#query", "Enter");
  await tab.shows("X = ");
  assert.equal(await tab.page.textContent("#pieces"), "?- a(X)ran\nX = 'é 🐐 & # %'.");

  await tab.write("mine.");
  await tab.page.waitForURL(profile.url);
  await tab.reload();
  assert.equal(await tab.program(), "mine.");
  await tab.page.goto(link);
  await opensLink(tab);
  await tab.write("theirs.");
  assert.deepEqual(await tab.ownTitles(), ["mine.", "theirs.", "From the link"]);
});

test("a link with a BOM and CRLF is underlined at the right place", async (t) => {
  const profile = await newProfile(t);
  const text = "\uFEFFa(one two).\r\nb(Three).\r\n";
  const tab = await profile.open(profile.url + hashOf(JSON.stringify({ text, query: "" })));
  await opensLink(tab);
  await tab.page.click("#run");
  await tab.shows("Loaded, with errors.");
  assert.deepEqual(await tab.page.locator(".cm-lintRange").allTextContents(), ["two", "Three"]);
});

test("a damaged or huge link is refused in words", async (t) => {
  const tab = await visit(t);
  await tab.write("mine.");
  const address = tab.page.url();
  const good = hashOf(JSON.stringify({ text: "a.", query: "" }));
  for (const [hash, cause] of [
    [good.slice(0, -6), "cut short"],
    ["#program=", "damaged"],
    ["#program=%ff<b>", "damaged"],
    [hashOf("{"), "damaged"],
    [hashOf("null"), "damaged"],
    [hashOf('{"text": 1, "query": []}'), "damaged"],
    [hashOf(JSON.stringify({ text: " ".repeat(50_000_000), query: "" })), "at most 1 MB"],
  ] as const) {
    await tab.page.goto(address + hash);
    await tab.page.getByRole("alert").getByText(cause).waitFor();
    assert.equal(await tab.program(), "mine.");
    await tab.write("mine.");
  }
  const text = "fact(number).\n".repeat(60_000);
  await tab.page.goto(address + hashOf(JSON.stringify({ text, query: "" })));
  await opensLink(tab);
  await tab.expect("aggregate_all(count, fact(_), N)", "N = 60000.");
  await tab.page.fill("#query", "x".repeat(110_000));
  await tab.page.click("#share");
  await tab.page.getByText("No link could be made").waitFor();
});

test("two tabs do not write over each other", async (t) => {
  const profile = await newProfile(t);
  const one = await profile.open();
  await one.write("shared.");
  const two = await profile.open();
  const three = await profile.open();
  assert.equal(await two.program(), "shared.");
  await two.write("two.");
  await one.page.locator("option", { hasText: "shared." }).waitFor({ state: "attached" });
  await one.page.waitForFunction(() => Object.values(localStorage).join().includes("two."));
  await one.write("one.");
  for (const [tab, text] of [
    [one, "one."],
    [two, "two."],
    [three, "shared."],
  ] as const) {
    await tab.reload();
    assert.equal(await tab.program(), text);
  }
  assert.deepEqual(await three.ownTitles(), ["two.", "one.", "shared."]);
});

test("without storage the page says so, and still loses nothing while it is open", async (t) => {
  const profile = await newProfile(t);
  await profile.context.addInitScript(`
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
    }`);
  const tab = await profile.open();
  await tab.shows("Path = ");
  await tab.write("mine.");
  await tab.page.getByText("not saving your work").waitFor();
  await tab.choose("Rules");
  await tab.page.goto(profile.url + hashOf('{"text": "a.", "query": ""}'));
  await opensLink(tab);
  await tab.choose("mine.");
  await tab.expect("mine", "true.");
  const dialog = tab.page.waitForEvent("dialog");
  await tab.page.close({ runBeforeUnload: true });
  assert.equal((await dialog).type(), "beforeunload");
  await (await dialog).dismiss();
  await tab.expect("mine, X = still", "X = still.");
});

test("storage that is full or spoilt loses nothing", async (t) => {
  const tab = await visit(t);
  await tab.write("saved.");
  await tab.page.evaluate(() => {
    localStorage.setItem("caprolog.program.0", "{");
    localStorage.setItem("caprolog.history", "7");
    for (let size = 2 ** 23, key = 0; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`${key++}`, "x".repeat(size));
      } catch {}
    }
  });
  const longer = `longer. % ${"x".repeat(200)}`;
  await tab.write(longer);
  await tab.page.getByText("not saving your work").waitFor();
  tab.page.once("dialog", (dialog) => dialog.accept());
  await tab.reload();
  assert.equal(await tab.program(), longer);
  await tab.page.getByText("not saving your work").waitFor();
  await tab.choose("saved.");
  await tab.expect("saved", "true.");
});
