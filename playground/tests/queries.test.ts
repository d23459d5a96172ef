import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support.ts";

const { visit } = useBrowser();

test("a first visit saves the goat, and every example answers", async (t) => {
  const tab = await visit(t);
  await tab.shows(/^Path = \[\[a, a, a, a\], (\[.{10}\], ){6}\[b, b, b, b\]\] ;\n$/);
  const expected = {
    "The goat": "[b, b, b, b]] ;",
    "A* on a grid": "after(6)true.",
    Rules: "trusted(ada) by rule trust",
    "A sudoku": "8 5 9  6 2 4  3 1 7\n7 3 1  8 9 5  4 6 2\n",
    "A family tree": "Who = bo ;",
    "Two jugs": "[0-0,4-0,1-3,1-0,0-1,4-1,2-3]",
    "The bridge and the torch": "17 minutes",
    "The 8-puzzle": "idastar: 26 slides",
    "A* as rules": "[2-4,2-3,2-2,3-1,4-1]",
  };
  assert.deepEqual(await tab.page.locator("option").allTextContents(), Object.keys(expected));
  for (const [title, answer] of Object.entries(expected)) {
    await tab.choose(title);
    await tab.clear();
    await tab.page.press("#query", "Enter");
    await tab.shows(answer);
    await tab.settled();
    assert.doesNotMatch(await tab.results(), /error|warning/, title);
  }
});

test("answers come one at a time, or all at once", async (t) => {
  const tab = await visit(t);
  await tab.write("n(1). n(2). n(3). n(4).");
  await tab.expect("n(X)", /^X = 1 ;\n$/);
  await tab.page.click("#next");
  await tab.shows(/^X = 1 ;\nX = 2 ;\n$/);
  await tab.page.click("#all");
  await tab.shows(/^X = 1 ;\nX = 2 ;\nX = 3 ;\nX = 4.\n$/);
  assert(await tab.page.isDisabled("#next"));
  await tab.expect("?- n(5).", /^false.\n$/);
  await tab.expect("use_module(library(clpfd))", "true.");
  await tab.expect("X #> 3", "X in 4..sup");
  await tab.expect("read(X)", "X = end_of_file.");
  await tab.expect("n(X", "syntax error");
  await tab.expect("m(X)", /^error: unknown procedure m\/1/);
  await tab.expect("open('f.txt', write, _)", /permission|not allowed|no files/i);
});

test("asserted facts last until the program is edited or loaded", async (t) => {
  const tab = await visit(t);
  const count = "aggregate_all(count, seen(_), N)";
  await tab.write(":- dynamic seen/1.");
  await tab.expect("assertz(seen(1))", "true.");
  await tab.expect(count, "N = 1.");
  await tab.page.click("#load");
  await tab.shows("Loaded.");
  await tab.expect(count, "N = 0.");
  await tab.expect("assertz(seen(1)), halt(3)", "halted with status 3");
  await tab.write(":- dynamic seen/1. seen(a). seen(b).");
  await tab.expect(count, "N = 2.");
  await tab.expect("listing", /^:- dynamic seen\/1.\n\nseen\(a\).\nseen\(b\).\n+true.\n$/);
});

test("a program that halts as it loads shows its errors, and can be asked", async (t) => {
  const tab = await visit(t);
  await tab.write(":- initialization(main).\nmain :- writeln(hi), halt.\np(1).\np(one two).");
  await tab.expect("p(X)", /^hi\nprogram.pl:4:7: error.*halted with status 0.\nX = 1.\n$/s);
  assert.equal(await tab.page.textContent(".cm-lintRange-error"), "two");
  await tab.expect("p(X)", /^X = 1.\n$/);
});

test("a script's main goal runs after each load, and can be stopped", async (t) => {
  const tab = await visit(t);
  const script = (main: string) =>
    tab.write(`#!/usr/bin/env caprolog\n:- initialization(main, main).\n${main}\np(1).`);
  await script(":- initialization(write(a)).\nmain(Words) :- writeln(Words).");
  await tab.expect("p(X)", /^a\[]\nX = 1.\n$/);
  await tab.expect("p(X)", /^X = 1.\n$/);
  await tab.page.click("#load");
  await tab.shows(/Loaded.\n\[]\n$/);
  await script("main :- fail.");
  await tab.expect("p(X)", /^warning: the main goal failed\nX = 1.\n$/);
  await script("main :- halt(3).");
  await tab.expect("p(X)", /^The main goal halted with status 3.\nX = 1.\n$/);
  await script("main :- throw(up).");
  await tab.expect("p(X)", /^error: uncaught exception: up\nX = 1.\n$/);
  await script("main :- writeln(looping), repeat, fail.");
  await tab.expect("p(X)", "looping");
  await tab.page.click("#stop");
  await tab.shows(/^looping\nStopped.\n$/);
  await tab.expect("p(X)", /^X = 1.\n$/);
});

test("markup stays text everywhere", async (t) => {
  const tab = await visit(t);
  const markup = "<img src=x onerror=alert(1)><b>&amp;</b>";
  await tab.write(`% a${markup}\nm('${markup}').\n:- throw('${markup}').`);
  await tab.expect(`m(X), writeln(X), writeln(user_error, X), Y = '${markup}'`, `'${markup}'.`);
  await tab.shows(`${markup}\n${markup}\n`);
  await tab.page.hover(".cm-lintRange-error");
  assert((await tab.page.textContent(".cm-diagnostic"))?.includes(markup));
  assert.equal(await tab.page.locator("img:not(.cm-widgetBuffer), b").count(), 0);
});

test("errors and warnings are underlined at their place", async (t) => {
  const tab = await visit(t);
  const underlined = (kind: string) =>
    tab.page.$$eval(`.cm-lintRange-${kind}`, (marks) =>
      marks.map((it) => `${it.textContent} in ${it.closest(".cm-line")?.textContent}`),
    );
  const [bad, lonely] = ["\tb('é🐐🐐e\u0301', one two).", "c('🐐ż', Żółw)."];
  for (const newline of ["\n", "\r\n"]) {
    await tab.write([`% 🐐 ${newline.length}`, "a(1).", bad, lonely, "d(2)."].join(newline));
    await tab.expect("d(X)", /program.pl:3:.*program.pl:4:.*X = 2./s);
    assert.deepEqual(await underlined("error"), [`two in ${bad}`]);
    assert.deepEqual(await underlined("warning"), [`Żółw in ${lonely}`]);
  }
  await tab.write("\uFEFFa(one two).");
  await tab.expect("true", "true.");
  assert.deepEqual(await underlined("error"), ["two in \uFEFFa(one two)."]);
  await tab.write("a(1).\nb(2)\n");
  await tab.expect("a(X)", "X = 1.");
  assert.match((await underlined("error")).join(), / in b\(2\)$/);
  await tab.write("a(2).");
  await tab.expect("a(X)", "X = 2.");
  assert.equal(await tab.page.locator(".cm-lintRange, .cm-lint-marker").count(), 0);
  await tab.write("a b. ".repeat(150));
  await tab.expect("true", "50 more errors and warnings are not shown");
});
