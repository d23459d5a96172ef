import { element } from "../dom.ts";
import type { Painter } from "../engine/painter.ts";
import type { FrameReply, Picture } from "../engine/protocol.ts";

/** The SVG is shown as an image, in which nothing can run or be fetched. */
export function pictureFigure({ recording, after, last }: Picture, painter: Painter): HTMLElement {
  const image = element("img", { alt: "Drawing the search…" });
  const slider = element("input", { type: "range", min: "0", max: `${last}`, value: `${after}` });
  slider.ariaLabel = "Cells closed";
  const label = element("code", {});
  const problem = element("div", { className: "error" });
  const controls = element("figcaption", {}, slider, label);
  const figure = element("figure", {}, image, problem, controls);

  function show(reply: FrameReply): void {
    problem.textContent = "error" in reply ? `The picture could not be drawn: ${reply.error}` : "";
    if ("error" in reply) return;
    const url = URL.createObjectURL(new Blob([reply.svg], { type: "image/svg+xml" }));
    const release = () => URL.revokeObjectURL(url);
    image.src = url;
    image.alt = /<title>([^<]*)</.exec(reply.svg)?.[1] ?? "";
    image.decode().then(release, release);
  }

  function paint(): void {
    label.textContent = `after(${slider.value})`;
    painter.paint(figure, { recording, step: slider.valueAsNumber, show });
  }

  slider.addEventListener("input", paint);
  // By then the figure is in the page.
  queueMicrotask(paint);
  return figure;
}
