/** Fails if the page in the server's package is not what the source builds. */

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { build } from "vite";
import { BUILT } from "./vite.config";

function contents(folder: string): Map<string, Buffer> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

const outDir = mkdtempSync(join(tmpdir(), "pegboard-page-"));
try {
  await build({ logLevel: "warn", build: { outDir } });
  if (!isDeepStrictEqual(contents(outDir), contents(BUILT))) {
    console.error("The built page is stale. Run `make web`, and commit what it writes.");
    process.exitCode = 1;
  }
} finally {
  rmSync(outDir, { recursive: true });
}
