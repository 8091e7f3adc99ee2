import { expect, test } from "vitest";

import { differences } from "./differences.ts";

test("only what changed is listed, item by item", () => {
  const before = { name: "Site", origins: ["a", "b"], field_map: { zap: "phone" }, unit_id: "u" };
  const after = { name: "Site", origins: ["b", "c"], field_map: { zap: "ignore" }, reveal_budget: 500 };

  expect(differences(before, after)).toEqual([
    { field: "origins", removed: ["a"], added: ["c"] },
    { field: "field_map", removed: ["zap → phone"], added: ["zap → ignore"] },
    { field: "unit_id", removed: ["u"], added: [] },
    { field: "reveal_budget", removed: [], added: ["500"] },
  ]);
});

test("records that changed places are listed", () => {
  const [first, second] = [
    { name: "Novo", state: "new" },
    { name: "Ganho", state: "enrolled" },
  ];

  expect(differences({ lanes: [first, second] }, { lanes: [second, first] })).toEqual([
    {
      field: "lanes",
      removed: ["1. Novo · new", "2. Ganho · enrolled"],
      added: ["1. Ganho · enrolled", "2. Novo · new"],
    },
  ]);
});

test("an instant written another way has not changed", () => {
  expect(
    differences(
      { secret_issued_at: "2026-03-01T12:00:00.123456789Z" },
      { secret_issued_at: "2026-03-01T09:00:00.123457-03:00" },
    ),
  ).toEqual([]);
});
