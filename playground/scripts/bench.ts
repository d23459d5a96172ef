// Opens the page in new profiles, with nothing cached, and times the goat's answer.

import { launch } from "./browser.ts";
import { SITE } from "./paths.ts";
import { serve } from "./server.ts";

const RUNS = 9;

const [site, browser] = await Promise.all([serve(SITE), launch()]);
const times: number[] = [];
for (let run = 0; run < RUNS; run++) {
  const page = await browser.newPage();
  await page.goto(site.url, { waitUntil: "commit" });
  // This is asked before each frame, and the page's clock starts with its navigation.
  const time = await page.waitForFunction(
    () => document.querySelector(".answer")?.textContent?.includes("b, b]]") && performance.now(),
  );
  times.push(Math.round(Number(await time.jsonValue())));
  await page.close();
}
times.sort((a, b) => a - b);
console.log(`Chromium ${browser.version()}, ${RUNS} runs, from navigation to the goat's answer:`);
console.log(`median ${times[RUNS >> 1]} ms, least ${times[0]} ms, most ${times.at(-1)} ms`);
await browser.close();
site.close();
