import assert from "node:assert/strict";
import { after, before, type TestContext } from "node:test";
import type { BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { launch } from "../scripts/browser.ts";
import { inProject } from "../scripts/paths.ts";
import { type Served, serve } from "../scripts/server.ts";

/** Only a test that fails waits this long. */
const PATIENCE_MILLISECONDS = 60_000;

/** One tab, used as a person would. */
export class Tab {
  constructor(readonly page: Page) {}

  /** Waits until the engine has nothing to do. */
  async settled(): Promise<void> {
    await this.page.waitForSelector("body:is([data-state=idle], [data-state=waiting])");
  }

  async write(program: string): Promise<void> {
    await this.page.focus(".cm-content");
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(program);
  }

  async ask(query: string): Promise<void> {
    await this.page.fill("#query", query);
    await this.page.keyboard.press("Enter");
  }

  /** Asks in a cleared transcript, and waits for `expected` to be shown. */
  async expect(query: string, expected: string | RegExp): Promise<void> {
    await this.clear();
    await this.ask(query);
    await this.shows(expected);
  }

  async clear(): Promise<void> {
    await this.page.dispatchEvent("#clear", "click");
  }

  /** Waits for text in the transcript, apart from the queries. */
  async shows(expected: string | RegExp): Promise<void> {
    const matches = (text: string) =>
      typeof expected === "string" ? text.includes(expected) : expected.test(text);
    const end = Date.now() + PATIENCE_MILLISECONDS;
    for (let text = ""; !matches(text); text = await this.results()) {
      assert(Date.now() < end, `expected ${expected}, but the page has:\n${text.slice(-2000)}`);
      await this.page.waitForTimeout(10);
    }
  }

  results(): Promise<string> {
    return this.page.$$eval("#pieces > :not(.query)", (pieces) =>
      pieces.map((it) => it.textContent + (it.tagName === "DIV" ? "\n" : "")).join(""),
    );
  }

  /** The lines that the editor has in view. */
  async program(): Promise<string> {
    if (await this.page.locator(".cm-placeholder").count()) return "";
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  async choose(label: string): Promise<void> {
    await this.page.selectOption("#menu", { label });
  }

  ownTitles(): Promise<string[]> {
    return this.page.locator("optgroup[label='Your programs'] option").allTextContents();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settled();
  }
}

/** One browser profile. It fails its test on an uncaught error, or a request to another place. */
export class Profile {
  readonly requests: string[] = [];

  constructor(
    readonly context: BrowserContext,
    readonly url: string,
    test: TestContext,
  ) {
    const faults: string[] = [];
    context.setDefaultTimeout(PATIENCE_MILLISECONDS);
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("request", (request) => {
      if (request.url().startsWith(url)) this.requests.push(request.url().slice(url.length));
      else if (!/^(blob|data):/.test(request.url())) faults.push(`requested ${request.url()}`);
    });
    test.after(async () => {
      await context.browser()?.close();
      assert.deepEqual(faults, []);
    });
  }

  async open(address = this.url): Promise<Tab> {
    const tab = new Tab(await this.context.newPage());
    await tab.page.goto(address);
    await tab.settled();
    return tab;
  }
}

/** Serves the site from a sub-path. Each profile has its own browser, so no crash spreads. */
export function useBrowser(args: string[] = []) {
  let site: Served;
  before(async () => {
    site = await serve(inProject("playground"));
  });
  after(() => site.close());

  async function newProfile(test: TestContext, options?: BrowserContextOptions): Promise<Profile> {
    const browser = await launch(args);
    return new Profile(await browser.newContext(options), `${site.url}dist/`, test);
  }

  /** A first visit, once the goat is saved. */
  async function visit(test: TestContext, options?: BrowserContextOptions): Promise<Tab> {
    const tab = await (await newProfile(test, options)).open();
    await tab.shows("Path = ");
    return tab;
  }

  return { newProfile, visit };
}
