import { expect, test } from "vitest";

import { earlierPeriod, isValid, periodOf } from "./period.ts";

test.each([
  [{}, { from: "2027-01-30", to: "2027-02-28", preset: 30 }],
  [{ period: "7d" }, { from: "2027-02-22", to: "2027-02-28", preset: 7 }],
  [{ from: "2027-01-01" }, { from: "2027-01-01", to: "2027-02-28" }],
])("%j ends on the tenant's today", (search, period) => {
  expect(periodOf(search, "America/Sao_Paulo", new Date("2027-03-01T02:00:00Z"))).toEqual(period);
});

test.each([
  ["2027-01-01", "2027-01-01", true],
  ["2027-01-02", "2027-01-01", false],
  ["2027-02-30", "2027-03-31", false],
  ["2000-01-01", "2027-01-01", false],
  ["yesterday", "2027-01-01", false],
])("from %s to %s is a period: %s", (from, to, valid) => {
  expect(isValid({ from, to })).toBe(valid);
});

test.each([
  ["previous", "2027-03-01", "2027-03-30", "2027-01-30", "2027-02-28"],
  ["previous", "2027-01-01", "2027-01-01", "2026-12-31", "2026-12-31"],
  ["year", "2026-12-15", "2027-01-13", "2025-12-15", "2026-01-13"],
  ["year", "2028-02-01", "2028-02-29", "2027-02-01", "2027-02-28"],
] as const)("the %s of %s to %s is %s to %s", (comparison, from, to, earlierFrom, earlierTo) => {
  expect(earlierPeriod({ from, to }, comparison)).toEqual({ from: earlierFrom, to: earlierTo });
});
