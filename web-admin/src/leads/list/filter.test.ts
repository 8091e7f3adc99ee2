import { expect, test } from "vitest";

import { readFilters } from "../filterKeys.ts";
import { isFiltered, toBrowserFilter, toFilter } from "./filter.ts";

test.each([
  ["America/Sao_Paulo", "2026-03-10", "2026-03-10T03:00:00.000Z", "2026-03-11T03:00:00.000Z"],
  ["UTC", "2026-12-31", "2026-12-31T00:00:00.000Z", "2027-01-01T00:00:00.000Z"],
  ["Australia/Sydney", "2026-04-05", "2026-04-04T13:00:00.000Z", "2026-04-05T14:00:00.000Z"],
])("in %s, %s runs from one midnight to the next", (zone, day, from, to) => {
  expect(toFilter({ from: day, to: day }, zone)).toMatchObject({ from, to });
});

test("an address gives one value or several, always as text", () => {
  const filters = readFilters({ campaign: 2027, stage: ["Novo", 3], enrolled: "no", field: "curso", value: "Direito" });
  expect(toFilter(filters, "UTC")).toEqual({
    credit: { campaigns: ["2027"], touch: "LAST" },
    person: { stages: ["Novo", "3"], enrolled: false },
    fields: [{ key: "curso", values: ["Direito"] }],
  });
  expect(toBrowserFilter(filters, "UTC").campaign).toEqual({ name: "2027" });
});

test("a report's figure goes to the graph as the report gave it", () => {
  const figure = { __typename: "CreditSelection", step: "PEOPLE", campaigns: [""], propertyId: null };
  expect(toFilter(readFilters({ figure }), "UTC")).toEqual({ credit: { step: "PEOPLE", campaigns: [""] } });
});

test("columns and the choice of touch narrow nothing", () => {
  const filters = readFilters({ columns: ["curso", "polo"], touch: "FIRST", fields: "junk" });
  expect(isFiltered(filters)).toBe(false);
  expect(toFilter(filters, "UTC")).toEqual({});
});
