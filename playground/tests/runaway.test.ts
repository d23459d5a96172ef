import assert from "node:assert/strict";
import { test } from "node:test";
import { type Tab, useBrowser } from "./support.ts";

const { visit, newProfile } = useBrowser();

const PROGRAM = ":- dynamic seen/1.\nloop :- loop.\ndeep(N) :- M is N + 1, deep(M), seen(M).";

async function assertBounded({ page }: Tab): Promise<void> {
  const [length, count] = await page.$eval("#pieces", (it) => [
    it.textContent.length,
    it.childElementCount,
  ]);
  assert(Number(length) <= 120_000 && Number(count) <= 6000, `${length} in ${count} elements`);
}

async function stop(tab: Tab): Promise<void> {
  await tab.page.click("#stop");
  await tab.shows("Stopped");
}

test("output appears while a query runs, and Stop keeps the program and its facts", async (t) => {
  const tab = await visit(t);
  await tab.write(PROGRAM);
  await tab.expect("assertz(seen(1)), write(begun), loop", /^begun$/);
  await stop(tab);
  await tab.expect("write(dozing), sleep(1000)", /^dozing$/);
  await tab.ask("seen(X)");
  await tab.shows("Stopped.\nX = 1.");
  await tab.expect("setup_call_cleanup(true, (write(in), loop), write(out))", "in");
  await stop(tab);
  await tab.shows(/^inoutStopped/);
  assert.equal(await tab.program(), PROGRAM);
});

test("the memory limit is met in words", async (t) => {
  const tab = await visit(t);
  await tab.write(PROGRAM);
  await tab.expect("assertz(seen(1)), deep(0)", /memory/);
  await tab.expect("seen(X)", "X = 1.");
  await tab.write(`${PROGRAM}\n:- deep(0).`);
  await tab.expect("true", /memory/);
});

test("Stop ends a directive that never does", async (t) => {
  const tab = await visit(t);
  const program = "loop :- loop.\n:- forall(between(1, 1000, N), writeln(N)), write(last), loop.";
  await tab.write(program);
  await tab.expect("true", /^1\n2\n.*\n1000\nlast$/s);
  await stop(tab);
  await tab.shows("restarting the engine");
  assert.equal(await tab.program(), program);
  await tab.reload();
  assert.equal(await tab.program(), program);
  assert.equal(await tab.results(), "");
  await tab.expect("true", "last");
  await tab.write("a(1).");
  await tab.expect("a(X)", "X = 1.");
});

test("floods leave the page usable", async (t) => {
  const tab = await visit(t);
  const floods = [
    ["a.", "between(1, inf, N), writeln(N), fail"],
    ["a.", "repeat, write('🐐x'), fail"],
    ["a.", "repeat, nl, write(user_error, e), fail"],
    ["a.", 'format(atom(A), "~*c", [1000000, 0\'x]), repeat, write(A), fail'],
    ["a.", "repeat, grid_draw(1-1, 3-3), fail"],
    [":- repeat, write(x), fail.", "true"],
    ["a.", "between(1, inf, N)"],
  ] as const;
  for (const [program, query] of floods) {
    await tab.write(program);
    await tab.clear();
    await tab.ask(query);
    if (query.endsWith("N)")) await tab.page.click("#all");
    await tab.page.waitForSelector("#lost");
    await tab.write("typed.");
    assert.equal(await tab.program(), "typed.");
    await assertBounded(tab);
    await stop(tab);
    await assertBounded(tab);
    await tab.expect("typed", /^true.\n$/);
  }
});

test("the end of a long output is whole, and a huge answer is cut", async (t) => {
  const tab = await visit(t);
  await tab.expect("forall(between(1, 200000, N), writeln(N))", "\n200000\ntrue.");
  const lines = (await tab.results()).split("\n").slice(1, -2);
  assert(lines.length > 4000);
  assert(lines.every((line, at) => Number(line) === 200_001 - lines.length + at));
  assert(await tab.page.isVisible("#lost"));
  await tab.expect('format(atom(A), "~*c", [3000000, 0\'x])', /x… \([\d,]+ more characters\)\.\n$/);
  await tab.expect('format("a~*c", [3000, 0x1F410])', "true.");
  const pieces = await tab.page.locator(".output").allTextContents();
  assert(pieces.length > 1 && pieces.every((it) => /^a?(🐐)+$/u.test(it)));
});

test("a module that cannot be fetched is explained", async (t) => {
  const profile = await newProfile(t);
  await profile.context.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  const tab = await profile.open();
  await tab.shows("The engine could not be loaded (Error: the server answered 404)");
  await tab.write("a.");
  await tab.expect("a", "Reload the page");
});
