// Runs the tests of tests/prolog on the module, each file in an engine of its own.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Engine, root } from "./module.mjs";

const folder = join(root, "tests/prolog");
const read = (name) => readFileSync(join(folder, name), "utf8");

/** The tests that cannot pass here, for another reason than a refusal. */
const LEFT_OUT = [
  // It asks for more memory than the host allows.
  "flags:table_space_raised",
  // A search of the matcher is ended by unwinding, which the target lacks.
  "pcre:scanning_meets_a_time_limit",
];

/** A report with one of these is of a test that needs files, processes or the environment. */
const REFUSAL = /none in a browser|permission_error\(access,capability,/;

/** These run only on a module that has the feature `scripting`. */
const SCRIPTS = /^scripts.(encodings|markup|pcre)/;
const lacksScripting = new Engine().consult("probe", ":- use_module(library(pcre)).").length > 0;

const SELECTION = `
  findall(U:T, ( current_test(U, T, _, _, _), format(atom(N), '~w:~w', [U, T]), \\+ memberchk(N, LeftOut) ), _All),
  list_to_set(_All, _Tests),
  run_tests(_Tests, [summary(_Summary)]),
  get_dict(passed, _Summary, Passed), get_dict(failed, _Summary, Failed)`;

const totals = { passed: 0, refused: 0 };

for (const name of readdirSync(folder, { recursive: true }).filter((it) => it.endsWith(".plt"))) {
  test(name, { skip: lacksScripting && SCRIPTS.test(name) }, (context) => {
    let text = "";
    const output = (piece) => (text += piece);
    const options = { output, errorOutput: output, memoryLimit: 512 << 20, timeLimit: 300_000 };
    const engine = new Engine({ ...options, iso: name.startsWith("iso") });
    context.after(() => engine.free());
    for (const support of readdirSync(join(folder, "support"))) {
      engine.addSource(`support/${support}`, read(`support/${support}`));
    }
    const errors = engine.consult(name, read(name)).filter((it) => it.isError);
    const isFault = (report) => !REFUSAL.test(report);
    assert.deepEqual(errors.map((it) => it.rendered).filter(isFault), []);

    const { Passed, Failed } = engine.once(SELECTION, { LeftOut: LEFT_OUT });
    const reports = text
      .split(/^(?=\S+\.plt:\d+: test )/m)
      .filter((it) => /^.*: test .* failed/.test(it));
    assert.deepEqual(reports.filter(isFault), []);
    assert.equal(reports.length, Failed, text);
    totals.passed += Passed;
    totals.refused += Failed;
  });
}

test("most of them need nothing that is refused", (context) => {
  context.diagnostic(JSON.stringify(totals));
  assert.ok(totals.passed > 5 * totals.refused);
});
