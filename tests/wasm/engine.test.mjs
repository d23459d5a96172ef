// The interface for JavaScript.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "./module.mjs";

/** The steps of a query to its end, without the pauses. */
function steps(engine, query) {
  engine.ask(query);
  const all = [];
  for (;;) {
    const step = engine.step(5);
    if (step.kind !== "running") all.push(step);
    if (step.kind !== "running" && !step.more) return all;
  }
}

const texts = (engine, query) => steps(engine, query).map((it) => it.text ?? it.kind);
const echo = (engine, In) => engine.once("Out = In", { In }).Out;

test("answers are written as at the prompt", () => {
  const engine = new Engine();
  assert.deepEqual(steps(engine, "?- member(X, [a, 'B'])."), [
    { kind: "answer", text: "X = a", more: true },
    { kind: "answer", text: "X = 'B'", more: false },
  ]);
  assert.deepEqual(texts(engine, "X = Y, dif(Y, a)"), ["X = Y,\ndif(Y, a)"]);
  assert.deepEqual(texts(engine, "X = f(X)"), ["X = f(X)"]);
  assert.deepEqual(texts(engine, "true ; fail"), ["true", "false"]);
  assert.deepEqual(texts(engine, "undefined"), ["undefined"]);
  assert.deepEqual(steps(engine, "halt(3)"), [{ kind: "halt", status: 3 }]);
  assert.match(texts(engine, "foo(")[0], /syntax error/);
  assert.match(texts(engine, "a :- b")[0], /this is a clause/);
  assert.match(texts(engine, "X is 1 / 0")[0], /division by zero/);
  assert.deepEqual(engine.step(1), { kind: "false" });
});

test("a load tells where its faults are, and keeps its good clauses", () => {
  const engine = new Engine();
  const faults = engine.consult("p.pl", "\uFEFFgood('é').\r\nbad(.\r\nlone(X).\r\n");
  const places = faults.map((it) => [it.isError, it.file, it.line]);
  assert.deepEqual(places, [
    [true, "p.pl", 2],
    [false, "p.pl", 3],
  ]);
  assert.deepEqual(engine.once("good(X)"), { X: "é" });
});

test("values go in and come back", () => {
  const engine = new Engine();
  const values = [
    ...[0, -7, 2 ** 53 - 1, 2n ** 53n, -(10n ** 40n), 0.5, 1e300, "", "it's", "😀", []],
    [1, ["a"], { name: "f", args: [{ numerator: 1, denominator: 3 }] }],
    new Map([
      ["a", 1],
      ["b", [2]],
      [7, 8],
    ]),
  ];
  for (const value of values) assert.deepEqual(echo(engine, value), value);
  assert.deepEqual(echo(engine, [true, false, null]), ["true", "false", "null"]);
  assert.deepEqual(engine.once('X = "text", Y = Y'), { X: "text", Y: { variable: "Y" } });
  assert.deepEqual(engine.once("atom_length(A, N)", { A: "'), halt, ('" }).N, 12);
  assert.equal(engine.once("fail"), null);
});

test("a value may be deep or shared, but not cyclic or endless", () => {
  const engine = new Engine();
  let [deep, shared, cyclic] = [[], [], []];
  for (let level = 0; level < 100_000; level++) deep = [deep];
  for (let level = 0; level < 100; level++) shared = [shared, shared];
  cyclic.push({ name: "f", args: [cyclic] });

  let depth = 0;
  for (let back = echo(engine, deep); back.length > 0; back = back[0]) depth++;
  assert.equal(depth, 100_000);
  assert.deepEqual(engine.once("ground(_In)", { _In: shared }), {});
  assert.throws(() => echo(engine, shared), RangeError);
  assert.throws(() => echo(engine, cyclic), /cyclic/);
  assert.throws(() => echo(engine, new Array(2 ** 32 - 1)), RangeError);
  for (const value of [
    [undefined],
    {},
    () => 1,
    Symbol(),
    new Map([[{}, 1]]),
    new Map([[0.5, 1]]),
  ]) {
    assert.throws(() => echo(engine, value), TypeError);
  }
  assert.throws(() => engine.once(7), TypeError);
  assert.throws(() => engine.once("var(X)", new Map([["X", 1]])), TypeError);
});

test("an option acts or is refused", () => {
  for (const options of [
    { colour: true },
    { memoryLimit: 2 ** 31 },
    { timeLimit: "1" },
    { iso: 1 },
  ]) {
    assert.throws(() => new Engine(options), TypeError);
  }
  assert.throws(() => new Engine({ timeLimit: 20 }).once("repeat, fail"), /time limit/);
  assert.throws(() => new Engine({ inferenceLimit: 99 }).once("repeat, fail"), /inference limit/);
  assert.deepEqual(new Engine({ iso: true }).once('X = "a"'), { X: [97] });
});

test("a query pauses, shows its output so far, and can be stopped", () => {
  let output = "";
  const engine = new Engine({ output: (text) => (output += text) });
  engine.ask("setup_call_cleanup(write(a), sleep(100), write(b))");
  while (output === "") assert.deepEqual(engine.step(1), { kind: "running" });
  engine.stop();
  assert.equal(output, "ab");
  engine.once("forall(between(1, 30000, _), write('€😀'))");
  assert.equal(output, `ab${"€😀".repeat(30000)}`);
});

test("a predicate or a callback may throw, but not use its engine", () => {
  const engine = new Engine({ output: () => assert.fail("no room") });
  engine.define("even", 1, (number) => number % 2 === 0);
  engine.define("again", 0, () => void engine.once("true"));
  engine.define("later", 0, async () => true);
  assert.deepEqual(engine.once("include(even, [1, 2, 3, 4], L)"), { L: [2, 4] });
  assert.match(engine.once("catch(again, error(host_error(M), _), true)").M, /own callbacks/);
  assert.throws(() => engine.once("later"), {
    message: /^later\/0: a predicate must return a boolean/,
  });
  for (const arity of [-1, 1.5, "one", undefined]) {
    assert.throws(() => engine.define("odd", arity, () => true), TypeError);
  }
  assert.throws(() => engine.once("write(a)"), /no room/);
  assert.throws(() => engine.define("atom", 1, () => true), /built in/);
  assert.deepEqual(engine.once("true"), {});
});

test("a fork has its own clauses", () => {
  const engine = new Engine();
  engine.addSource("seen.pl", ":- dynamic seen/1. seen(parent).");
  engine.once("consult(seen)");
  assert.deepEqual(engine.fork().once("assertz(seen(fork)), findall(_X, seen(_X), L)").L, [
    "parent",
    "fork",
  ]);
  assert.deepEqual(engine.once("findall(_X, seen(_X), L)").L, ["parent"]);
});

test("files, processes and the environment are refused in words", () => {
  const engine = new Engine();
  assert.throws(() => engine.once("open(notes, read, _)"), /files: there are none in a browser/);
  assert.throws(() => engine.once("consult(notes)"), /files: there are none in a browser/);
  assert.throws(() => engine.once("shell(ls)"), /processes: there are none in a browser/);
  assert.throws(() => engine.once("getenv('HOME', _)"), /variables: there are none in a browser/);
});

test("clocks and random numbers are the host's", () => {
  const before = Date.now();
  const { Now } = new Engine().once("get_time(Now)");
  assert.ok(before - 1 <= Now * 1000 && Now * 1000 <= Date.now() + 1);
  const draw = () => new Engine().once("X is random(1 << 50)").X;
  assert.notEqual(draw(), draw());
  const { Spent } = new Engine().once("_A is cputime, sleep(0.02), Spent is cputime - _A");
  assert.ok(Spent > 0);
});
