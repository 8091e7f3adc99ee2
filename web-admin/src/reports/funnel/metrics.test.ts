import { expect, test } from "vitest";

import { changeOf, compareBy, nothing, stepsOf } from "./metrics.ts";

test.each([
  ["people", 15, 10, { share: 0.5, verdict: "better" }],
  ["people", 3, 0, { verdict: "better" }],
  ["people", 10, 10, { share: 0 }],
  ["costPerLead", 15, 10, { share: 0.5, verdict: "worse" }],
  ["costPerLead", 5, 10, { share: -0.5, verdict: "better" }],
  ["spend", 15, 10, { share: 0.5 }],
] as const)("%s at %d, from %d, is %j", (metric, now, earlier, change) => {
  expect(changeOf(metric, now, earlier)).toEqual(change);
});

test.each([
  [1, ["9.50", "100.00", null]],
  [-1, ["100.00", "9.50", null]],
] as const)("costs sort as numbers in direction %d, and no cost comes last", (sign, order) => {
  const rows = [null, "100.00", "9.50"].map((costPerLead) => ({ ...nothing, costPerLead }));
  rows.sort((a, b) => compareBy("costPerLead", sign, a, b));
  expect(rows.map((row) => row.costPerLead)).toEqual(order);
});

test("only the stages that the pipelines have are steps", () => {
  expect(stepsOf(["LOST", "QUALIFIED"]).slice(3)).toEqual(["people", "qualified", "enrolments", "lost"]);
  expect(stepsOf([]).slice(3)).toEqual(["people", "enrolments"]);
});
