import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { stdout } from "node:process";

import { build } from "esbuild";

import { gzippedSize, minify } from "./minify.js";

// Every visitor of every tagged page downloads this file.
const maxGzippedBytes = 8 * 1024;
// GNU gzip makes up to this many more bytes of it than Node does.
const marginBytes = 96;

// These are shortened everywhere, so none may be a name that the browser, the page, the edge or storage sees.
const internalProperties = [
  ...["tracked", "bytes", "sending", "alone"],
  ...["receipt", "underWay", "retryAfter", "timedOut"],
  ...["unused", "used", "usedFor", "readers"],
];

const here = (file) => path.join(import.meta.dirname, file);

const { outputFiles } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/main.ts"],
  outfile: "dist/app/sdk.js",
  bundle: true,
  format: "esm",
  target: "es2021",
  mangleProps: new RegExp(`^(${internalProperties.join("|")})$`),
  write: false,
});
const [script] = outputFiles;

// Minifying takes many seconds, and most builds are for a change in the panel.
const tools = await Promise.all(["build.js", "minify.js", "../package-lock.json"].map((file) => readFile(here(file))));
const hash = createHash("sha256").update(script.text).update(tools.join()).digest("hex");
const cached = here(`../node_modules/.cache/cortex-sdk/${hash}.js`);
const code = await readFile(cached, "utf8").catch(() => minify(script.text, maxGzippedBytes - marginBytes));

const size = gzippedSize(code);
const report = `sdk.js is ${size} bytes gzipped; the limit is ${maxGzippedBytes}.`;
if (size > maxGzippedBytes) throw new Error(report);

for (const file of [script.path, cached]) {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, code);
}
stdout.write(`${report}\n`);
