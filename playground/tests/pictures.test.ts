import assert from "node:assert/strict";
import { test } from "node:test";
import { type Tab, useBrowser } from "./support.ts";

const { visit } = useBrowser();

/** Waits for the picture with this caption, and gives its pixels. */
async function drawn({ page }: Tab, caption: string): Promise<string> {
  const alt = `A* search on a grid: ${caption}`;
  await page.waitForFunction(
    (alt) => [...document.images].some((it) => it.alt === alt && it.complete && it.naturalWidth),
    alt,
  );
  return page.getByAltText(alt).evaluate((image: HTMLImageElement) => {
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    canvas.getContext("2d")?.drawImage(image, 0, 0);
    return canvas.toDataURL();
  });
}

test("the slider goes through the search, whatever becomes of the program", async (t) => {
  const tab = await visit(t);
  await tab.write(":- dynamic barrier/2.\ngrid_size(3, 2).\nbarrier(2, 1).\nloop :- loop.");
  await tab.expect("grid_draw(1-1, 3-1, [after(1)])", "after(1)");
  const early = await drawn(tab, "searching; 1 closed, 2 open");

  await tab.expect("grid_draw(1-1, 3-1), retract(barrier(2, 1)), loop", "after(3)");
  const whole = await drawn(tab, "cost 28; 3 closed, 2 open");
  assert.notEqual(whole, early);
  await tab.page.press("[type=range]", "Home");
  await drawn(tab, "searching; 0 closed, 1 open");
  await tab.page.keyboard.press("ArrowRight");
  assert.equal(await drawn(tab, "searching; 1 closed, 2 open"), early);

  await tab.write(":- write(stuck), repeat, fail.");
  await tab.ask("true");
  await tab.shows("stuck");
  await tab.page.press("[type=range]", "End");
  assert.equal(await drawn(tab, "cost 28; 3 closed, 2 open"), whole);
});

test("pictures keep their place among output, and text is still to be had", async (t) => {
  const tab = await visit(t);
  await tab.write("grid_size(3, 1).\n:- write(one), grid_draw(1-1, 2-1), write(two).");
  await tab.expect("grid_draw(1-1, 3-1)", /^oneafter\(2\)twoafter\(3\)true/);
  await drawn(tab, "cost 10; 2 closed, 0 open");
  await drawn(tab, "cost 20; 3 closed, 0 open");
  await tab.expect("grid_draw(1-1, 3-1, [width(40)])", "S * E");
  await tab.expect("with_output_to(string(S), grid_draw(1-1, 3-1))", 'S = "S * E');
});

test("a forged recording is only an image, or an error", async (t) => {
  const tab = await visit(t);
  await tab.expect("prolog:grid_draw_hook('<b>', 0, 0)", "The picture could not be drawn");
  const result = "<script>parent.document.title=1</script>";
  const recording = `recording(box(1,1,1,1), [], [[]], []-"${result}", (1-1)-(1-1), false)`;
  await tab.expect(`prolog:grid_draw_hook(${recording}, 0, 0)`, "true.");
  await drawn(tab, "");
  assert.equal(await tab.page.title(), "caprolog playground");
  assert.equal(await tab.page.locator("#pieces :is(script, svg, b)").count(), 0);
});
