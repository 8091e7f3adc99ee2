import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { stdout } from "node:process";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";
import { minify } from "terser";

// Every visitor of every tagged page downloads this file.
const maxGzippedBytes = 8 * 1024;

// These are shortened everywhere, so none may be a name that the browser, the page, the edge or storage sees.
const internalProperties = [
  ...["tracked", "bytes", "sending", "alone"],
  ...["receipt", "underWay", "retryAfter", "timedOut"],
  ...["unused", "used", "usedFor", "readers"],
];

const { outputFiles } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/main.ts"],
  outfile: "dist/app/sdk.js",
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2020",
  mangleProps: new RegExp(`^(${internalProperties.join("|")})$`),
  write: false,
});
const [script] = outputFiles;

// Names that are spelled from a few common letters compress better than the shortest ones.
const letters = "etrnioaslcud";
const nthName = (n) =>
  letters[n % letters.length] + (n < letters.length ? "" : nthName(Math.floor(n / letters.length) - 1));

// Terser finds what esbuild leaves. The SDK has no constructor functions, so any function can be an arrow.
const { code } = await minify(script.text, {
  ecma: 2020,
  compress: { passes: 3, hoist_funs: true, unsafe_arrows: true },
  mangle: { nth_identifier: { get: nthName } },
});

const size = gzipSync(code).length;
const report = `sdk.js is ${size} bytes gzipped; the limit is ${maxGzippedBytes}.`;
if (size > maxGzippedBytes) throw new Error(report);

await mkdir(path.dirname(script.path), { recursive: true });
await writeFile(script.path, code);
stdout.write(`${report}\n`);
