import type { FrameReply, FrameRequest } from "./protocol.ts";

interface Job {
  recording: string;
  step: number;
  show: (reply: FrameReply) => void;
}

/** Has frames drawn one at a time. Of those that wait, each owner keeps only its latest. */
export class Painter {
  #worker: Worker | undefined;
  #jobs = new Map<Element, Job>();
  #isBusy = false;

  constructor(private readonly module: Promise<WebAssembly.Module>) {}

  paint(owner: Element, job: Job): void {
    for (const other of this.#jobs.keys()) if (!other.isConnected) this.#jobs.delete(other);
    this.#jobs.set(owner, job);
    if (!this.#isBusy) void this.#work();
  }

  async #work(): Promise<void> {
    this.#isBusy = true;
    const module = await this.module;
    for (const [owner, { recording, step, show }] of this.#jobs) {
      this.#jobs.delete(owner);
      if (!owner.isConnected) continue;
      const reply = await this.#ask({ module, recording, step });
      if ("error" in reply) {
        this.#worker?.terminate();
        this.#worker = undefined;
      }
      show(reply);
    }
    this.#isBusy = false;
  }

  #ask(request: FrameRequest): Promise<FrameReply> {
    this.#worker ??= new Worker(new URL("painter.worker.js", import.meta.url), { type: "module" });
    const worker = this.#worker;
    return new Promise((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<FrameReply>) => resolve(data);
      worker.onerror = () => resolve({ error: "its worker could not be started" });
      worker.postMessage(request);
    });
  }
}
