import { existsSync } from "node:fs";
import { SITE } from "./paths.ts";
import { serve } from "./server.ts";

try {
  if (!existsSync(SITE)) throw new Error("there is no site yet; make it with `npm run build`");
  const { url } = await serve(SITE, Number(process.env.PORT ?? 8080));
  console.log(`The playground is at ${url}`);
} catch (error) {
  console.error(`Cannot serve the playground: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
