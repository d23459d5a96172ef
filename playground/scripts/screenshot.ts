// Makes the picture that the README shows.

import { launch } from "./browser.ts";
import { inProject, SITE } from "./paths.ts";
import { serve } from "./server.ts";

const [site, browser] = await Promise.all([serve(SITE), launch()]);
const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
await page.goto(site.url);
await page.waitForSelector(".answer");
await page.selectOption("#menu", { label: "A* on a grid" });
await page.click("#clear");
await page.press("#query", "Enter");
await page.getByAltText(/cost 44/).evaluate((image: HTMLImageElement) => image.decode());
await page.screenshot({ path: inProject("docs/playground.png") });
await browser.close();
site.close();
