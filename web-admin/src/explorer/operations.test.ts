import { expect, test } from "vitest";

import { operationAt } from "./operations.ts";

test.each([
  ["query A { a|a } mutation B { b }", "A"],
  ["query A { a } mutation B { |b }", "B"],
  ["|query A { a } mutation B { b }", "A"],
  ["query A { a } mutation B { b }|", "B"],
  ["query A { a } | mutation B { b }", undefined],
  ["query A { ...F } mutation B { b } fragment F on Query { |a }", undefined],
  ["query A { |a }", undefined],
  ["query A { |a } mutation B {", undefined],
])("with the cursor at the bar of %s, the operation is %s", (marked, name) => {
  expect(operationAt(marked.replace("|", ""), marked.indexOf("|"))).toBe(name);
});
