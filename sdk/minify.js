// Makes a bundle as small as it can be once gzipped, so that the source need not be terse.

import { gzipSync } from "node:zlib";

import { minifySync } from "@swc/wasm";
import { parse, tokenizer } from "acorn";
import { minify as terser } from "terser";

const ecma = 2021;
const maxRunLength = 4;
const maxTries = 75_000;

export const gzippedSize = (code) => gzipSync(code).length;

/**
 * Takes a module that neither imports nor exports, and returns a script. It stops looking for savings once the script is within `goalBytes` gzipped.
 */
export async function minify(module, goalBytes) {
  // SWC inlines more, and Terser's output compresses better.
  const inlined = minifySync(wrap(inlineConstants(module)), { ecma, compress: { passes: 3 } }).code;
  const { variables, statements } = split(await shorten(inlined));
  const withArrows = await shorten(join(variables, statements));
  return arrange(split(respell(await nameLocals(withArrows))), goalBytes);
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
const localPlaceholder = (n) => `_${n}_`;
const localPlaceholders = /\b_(\d+)_\b/g;
const placeholders = /\$(\d+)\$/g;
const placeholderCount = (script) => 1 + Math.max(...[...script.matchAll(placeholders)].map(([, n]) => Number(n)));

async function shorten(script) {
  const { code } = await terser(script, {
    ecma,
    // The SDK has no constructor functions, so any function can be an arrow.
    compress: {
      passes: 3,
      hoist_funs: true,
      keep_fargs: false,
      pure_getters: true,
      unsafe: true,
      unsafe_arrows: true,
      unsafe_math: true,
      unsafe_methods: true,
    },
    mangle: { nth_identifier: { get: placeholder } },
  });
  return code;
}

/**
 * Names the variables inside each function from a few letters that nothing at the top level uses. Functions that are
 * alike are then spelled alike, which compresses better.
 */
async function nameLocals(script) {
  const body = script.slice("(()=>{".length, script.lastIndexOf("})()"));
  const { code } = await terser(body, { ecma, compress: false, mangle: { nth_identifier: { get: localPlaceholder } } });
  return wrap(code);
}

/**
 * Says the same things in fewer ways: strings get the backticks that templates have, `void 0` becomes a variable that is
 * never set, and an inner function's leading `var` becomes `let`.
 */
function respell(script) {
  const unset = placeholder(placeholderCount(script));
  const tokens = [...tokenizer(script, { ecmaVersion: ecma })];
  let respelled = script;
  for (const [index, token] of [...tokens.entries()].reverse()) {
    const next = tokens[index + 1];
    const text = script.slice(token.start + 1, token.end - 1);
    // A key must keep its quotes.
    const isKey = next?.type.label === ":" && /^[{,]$/.test(tokens[index - 1].type.label);
    if (token.type.label === "string" && !isKey && !/[`$]/.test(text)) {
      respelled = replace(respelled, token, `\`${text}\``);
    } else if (token.type.keyword === "void" && next.value === 0) {
      const space = /\w/.test(script[token.start - 1]) ? " " : "";
      respelled = replace(respelled, { start: token.start, end: next.end }, space + unset);
    }
  }
  return respelled.replaceAll("=>{var ", "=>{let ").replace("let ", `var ${unset},`);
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
// The names inside functions have one letter, and those at the top level have two.
const localLetters = "etnriaoslcudpfmhgbvywxkjqzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const keyword = /^(do|in|let)$/;

let seed = 1;

/** The Park-Miller generator, which makes every build the same. */
function randomBelow(limit) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
}

/** Gzip spends fewer bits on a repeat that is long and near. This makes small changes, and keeps those that help. */
function arrange({ variables, statements }, goalBytes) {
  const spelledStatements = spellLocals({ code: statements }, localLetters).spelled;
  const print = (layout) =>
    wrap(`let ${layout.variables.map(({ spelled }) => spelled).join()};${spelledStatements}`).replace(
      placeholders,
      (_, n) => layout.names[n],
    );
  const nameCount = placeholderCount(join(variables, statements));
  const names = Array.from({ length: 2 * nameCount }, (_, n) => nthName(letters.length + n)).filter(
    (name) => !keyword.test(name),
  );
  const changes = [
    (layout) => ({ names: swapTwo(layout.names, nameCount) }),
    (layout) => ({ variables: moveSome(layout.variables) }),
    (layout) => ({ variables: renameLocals(layout.variables) }),
  ];

  let best = { variables: variables.map((variable) => spellLocals(variable, [...localLetters])), names };
  let bestSize = gzippedSize(print(best));
  for (let tries = 0; tries < maxTries && bestSize > goalBytes; tries++) {
    const candidate = { ...best, ...changes[tries % changes.length](best) };
    const size = gzippedSize(print(candidate));
    if (size <= bestSize) {
      best = candidate;
      bestSize = size;
    }
  }
  return print(best);
}

const spellLocals = (variable, locals) => ({
  ...variable,
  locals,
  spelled: variable.code.replace(localPlaceholders, (_, n) => locals[n]),
});

/** Swaps two names throughout the value of one top-level variable. */
function renameLocals(variables) {
  const index = randomBelow(variables.length);
  const variable = variables[index];
  const usedCount = new Set(variable.code.match(localPlaceholders)).size;
  return variables.with(index, spellLocals(variable, swapTwo(variable.locals, usedCount + 1)));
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
