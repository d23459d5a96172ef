import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

export interface Served {
  url: string;
  close(): void;
}

/** Serves a folder on the loopback address, compressed where it has .br or .gz files. */
export async function serve(folder: string, port = 0): Promise<Served> {
  const server = createServer(sirv(folder, { dev: true, etag: true, brotli: true, gzip: true }));
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
