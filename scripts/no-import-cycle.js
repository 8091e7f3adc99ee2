// An ESLint rule that fails on a cycle of relative imports. Imports of types and lazy imports count too.

import { readFileSync, statSync } from "node:fs";
import path from "node:path";

import ts from "typescript";

const isOwnModule = (specifier) => /^\..*\.tsx?$/.test(specifier);

/** By file. An entry lasts until its file changes, since an editor keeps ESLint running. */
const cache = new Map();

function importsOf(file) {
  const changedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (changedAt === undefined) return []; // The compiler reports a missing file.

  if (cache.get(file)?.changedAt !== changedAt) {
    const specifiers = ts.preProcessFile(readFileSync(file, "utf8")).importedFiles.map(({ fileName }) => fileName);
    const imports = specifiers.filter(isOwnModule).map((specifier) => path.resolve(path.dirname(file), specifier));
    cache.set(file, { changedAt, imports });
  }
  return cache.get(file).imports;
}

/** Returns the files that lead from one to the other, both included, or undefined if none do. */
function findChain(from, to, visited = new Set()) {
  if (from === to) return [to];
  if (visited.has(from)) return undefined;
  visited.add(from);
  for (const imported of importsOf(from)) {
    const chain = findChain(imported, to, visited);
    if (chain) return [from, ...chain];
  }
  return undefined;
}

export default {
  meta: { type: "problem", messages: { cycle: "This import makes a cycle: {{chain}}" } },
  create(context) {
    const folder = path.dirname(context.filename);
    const check = ({ source }) => {
      if (!isOwnModule(source?.value)) return;
      const files = findChain(path.resolve(folder, source.value), context.filename);
      if (!files) return;
      const chain = files.map((file) => path.relative(folder, file)).join(" > ");
      context.report({ node: source, messageId: "cycle", data: { chain } });
    };
    return { "ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration": check };
  },
};
