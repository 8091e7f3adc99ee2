import { expect, test } from "vitest";

import { agrees } from "./agreement.ts";

const shown = { nodes: [{ id: "a", name: "Ana", stage: null }] };

test.each([
  ["the same rows, without their names", { nodes: [{ id: "a", stage: null }] }, true],
  ["another row", { nodes: [{ id: "b" }] }, false],
  ["one more row", { nodes: [{ id: "a" }, { id: "b" }] }, false],
  ["one row fewer", { nodes: [] }, false],
  ["a value where there was none", { nodes: [{ id: "a", stage: { name: "New" } }] }, false],
  ["nothing where there was something", { nodes: null }, false],
])("%s", (_, answer, expected) => {
  expect(agrees(answer, shown)).toBe(expected);
});
