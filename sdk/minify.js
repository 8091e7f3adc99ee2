// Makes a bundle as small as it can be once gzipped, so that the source need not be terse.

import { gzipSync } from "node:zlib";

import { minifySync } from "@swc/wasm";
import { parse, tokenizer } from "acorn";
import { minify as terser } from "terser";

const ecma = 2021;
const maxRunLength = 4;
const maxTries = 30_000;

export const gzippedSize = (code) => gzipSync(code).length;

/**
 * Takes a module that neither imports nor exports, and returns a script. It stops looking for savings once the script is within `goalBytes` gzipped.
 */
export async function minify(module, goalBytes) {
  // SWC inlines more, and Terser's output compresses better.
  const inlined = minifySync(wrap(inlineConstants(module)), { ecma, compress: { passes: 3 } }).code;
  const { variables, statements } = split(await shorten(inlined));
  const withArrows = await shorten(join(variables, statements));
  return arrange(split(withArrows), goalBytes);
}

const wrap = (body) => `(()=>{${body}})()`;

const join = (variables, statements) => wrap(`var ${variables.map(({ code }) => code).join()};${statements}`);

/**
 * Moves each literal or arrow function that is named only once to where it is used, which the minifiers decline to do.
 * The bundler has already renamed every local variable that would hide a top-level one.
 */
function inlineConstants(module) {
  const names = [...tokenizer(module, { ecmaVersion: ecma })].filter((token) => token.type.label === "name");
  for (const statement of parse(module, { ecmaVersion: ecma }).body) {
    if (statement.declarations?.length !== 1) continue;
    const [{ id, init }] = statement.declarations;
    const [use, ...otherUses] = names.filter(({ value, start }) => value === id.name && start !== id.start);
    const isConstant = init?.type === "Literal" || init?.type === "ArrowFunctionExpression";
    if (!isConstant || !use || otherUses.length > 0) continue;

    // The declaration is blanked to its own length, so that the use stays where it is.
    const blank = " ".repeat(statement.end - statement.start);
    const blanked = replace(module, statement, blank);
    return inlineConstants(replace(blanked, use, `(${module.slice(init.start, init.end)})`));
  }
  return module;
}

const replace = (text, { start, end }, replacement) => text.slice(0, start) + replacement + text.slice(end);

// Variables are numbered until the last step names them.
const placeholder = (n) => `$${n}$`;
const placeholders = /\$(\d+)\$/g;

async function shorten(script) {
  const { code } = await terser(script, {
    ecma,
    // The SDK has no constructor functions, so any function can be an arrow.
    compress: { passes: 3, hoist_funs: true, keep_fargs: false, pure_getters: true, unsafe: true, unsafe_arrows: true },
    mangle: { nth_identifier: { get: placeholder } },
  });
  return code;
}

/**
 * Parts a wrapped script into its leading declarations, all as variables, and the statements that follow them.
 * The variables whose values depend on no other are movable, and come first.
 */
function split(script) {
  const nodes = parse(script, { ecmaVersion: ecma }).body[0].expression.callee.body.body;
  const codeOf = (node) => script.slice(node.start, node.end);
  const firstStatement = nodes.findIndex((node) => node.type !== "FunctionDeclaration" && node.kind !== "var");

  const variables = nodes.slice(0, firstStatement).flatMap((node) => {
    if (node.type === "FunctionDeclaration") return { code: `${node.id.name}=${codeOf(node)}`, isMovable: true };
    return node.declarations.map((variable) => ({ code: codeOf(variable), isMovable: isIndependent(variable.init) }));
  });
  return {
    variables: variables.toSorted((a, b) => b.isMovable - a.isMovable),
    statements: script.slice(nodes[firstStatement].start, nodes.at(-1).end),
  };
}

function isIndependent(value) {
  if (value?.type === "NewExpression") return /^(Set|Map|WeakMap)$/.test(value.callee.name) && !value.arguments.length;
  const isEmpty = !value || (value.elements ?? value.properties)?.length === 0;
  return isEmpty || /^Literal$|FunctionExpression$/.test(value.type);
}

// Names that are spelled from a few common letters compress better than the shortest ones.
const letters = "etnriaoslcudp";
const nthName = (n) =>
  letters[n % letters.length] + (n < letters.length ? "" : nthName(Math.floor(n / letters.length) - 1));
const keyword = /^(do|in)$/;

let seed = 1;

/** The Park-Miller generator, which makes every build the same. */
function randomBelow(limit) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
}

/** Gzip spends fewer bits on a repeat that is long and near. This makes small changes, and keeps those that help. */
function arrange({ variables, statements }, goalBytes) {
  const print = (layout) => join(layout.variables, statements).replace(placeholders, (_, n) => layout.names[n]);
  const nameCount = new Set(join(variables, statements).match(placeholders)).size;
  const names = Array.from({ length: 2 * nameCount }, (_, n) => nthName(n)).filter((name) => !keyword.test(name));

  let best = { variables, names };
  let bestSize = gzippedSize(print(best));
  for (let tries = 0; tries < maxTries && bestSize > goalBytes; tries++) {
    const change = tries % 2 ? { names: swapTwo(best.names, nameCount) } : { variables: moveSome(best.variables) };
    const candidate = { ...best, ...change };
    const size = gzippedSize(print(candidate));
    if (size <= bestSize) {
      best = candidate;
      bestSize = size;
    }
  }
  return print(best);
}

function swapTwo(names, usedCount) {
  const [a, b] = [randomBelow(usedCount), randomBelow(usedCount)];
  return names.with(a, names[b]).with(b, names[a]);
}

function moveSome(variables) {
  const movableCount = variables.filter(({ isMovable }) => isMovable).length;
  const length = 1 + randomBelow(maxRunLength);
  const [from, to] = [randomBelow(movableCount - length + 1), randomBelow(movableCount - length + 1)];
  return variables.toSpliced(from, length).toSpliced(to, 0, ...variables.slice(from, from + length));
}
