import assert from "node:assert/strict";
import { once } from "node:events";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "../scripts/browser.ts";
import { inProject, MODULE } from "../scripts/paths.ts";
import { serve } from "../scripts/server.ts";
import { useBrowser } from "./support.ts";

const { newProfile } = useBrowser();

async function bytesSent(url: string, encoding: string): Promise<number> {
  const [response] = await once(get(url, { headers: { "accept-encoding": encoding } }), "response");
  assert.equal(response.headers["content-encoding"], encoding, url);
  return Buffer.concat(await response.toArray()).length;
}

test("the page fetches each of its files once, and under 2 MB of them", async (t) => {
  const profile = await newProfile(t);
  const tab = await profile.open();
  await tab.shows("Path = ");
  await tab.expect("grid_draw(1-1, 2-2)", "true.");
  await tab.page.getByAltText("cost 14").waitFor();
  const files = ["", "caprolog_bg.wasm", "main.js", "painter.worker.js", "solver.worker.js"];
  assert.deepEqual(profile.requests.toSorted(), [...files, "style.css"]);
  for (const encoding of ["gzip", "br"]) {
    let total = 0;
    for (const file of profile.requests) total += await bytesSent(profile.url + file, encoding);
    assert(total < 2_000_000, `${total} bytes with ${encoding}`);
  }
  assert((await bytesSent(`${profile.url}main.js`, "gzip")) < 130_000);
});

test("the page's policy refuses another origin, and inline scripts", async (t) => {
  const [other, site, browser] = await Promise.all([
    serve(MODULE),
    serve(inProject("playground/dist")),
    launch(),
  ]);
  t.after(() => Promise.all([other.close(), site.close(), browser.close()]));
  const page = await browser.newPage();
  await page.goto(site.url);
  const outcome = await page.evaluate(async (url) => {
    const script = document.createElement("script");
    script.textContent = "document.title = 'changed'";
    document.head.append(script);
    const fetched = await fetch(url, { mode: "no-cors" }).then(Boolean, () => false);
    return [document.title, fetched];
  }, `${other.url}caprolog.js`);
  assert.deepEqual(outcome, ["caprolog playground", false]);
});

test("the page links to the licences of what it holds", async (t) => {
  const profile = await newProfile(t);
  const { page } = await profile.open();
  const [opened] = await Promise.all([
    profile.context.waitForEvent("page"),
    page.click("#about a"),
  ]);
  const text = (await opened.textContent("pre")) ?? "";
  for (const name of ["caprolog", "@codemirror/view", "style-mod", "dashu-int", "encoding_rs"]) {
    assert.match(text, new RegExp(`^${name} \\d.*MIT`, "m"));
  }
  assert.match(text, /Copyright .* Marijn Haverbeke/);
  assert.doesNotMatch(text, /cranelift|playwright/);
});

test("the lock file names no registry", async () => {
  assert.doesNotMatch(
    await readFile(inProject("playground/package-lock.json"), "utf8"),
    /"resolved"/,
  );
});

test("the manual's own page shows what the manual says", async (t) => {
  const manual = await readFile(inProject("docs/playground.md"), "utf8");
  const [, html, expected] = /```html\n(.*?)```.*?```text\n(.*?)```/s.exec(manual) ?? [];
  assert(html && expected);
  const folder = await mkdtemp(join(tmpdir(), "caprolog-"));
  await cp(MODULE, folder, { recursive: true });
  await writeFile(join(folder, "index.html"), html);
  const [site, browser] = await Promise.all([serve(folder), launch()]);
  t.after(() => Promise.all([site.close(), browser.close(), rm(folder, { recursive: true })]));
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(site.url);
  await page.getByText(expected.trim()).waitFor();
  assert.equal(await page.textContent("#out"), expected);
  assert.deepEqual(errors, []);
});
