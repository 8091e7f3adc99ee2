import { expect, test } from "vitest";

import { levelBelow, pathOf } from "./path.ts";

test.each([
  ["channel", { channel: "PAID_SEARCH" }, "source"],
  ["channel", { channel: "DIRECT" }, undefined],
  ["source", { source: "google" }, "campaign"],
  ["campaign", { campaign: "verao" }, "source"],
  ["campaign", { source: "", campaign: "verao" }, "ad"],
  ["source", { source: "google", campaign: "verao" }, "ad"],
  ["ad", { ad: "video" }, "keyword"],
  ["keyword", { keyword: "direito" }, undefined],
] as const)("a %s at %j opens into %s", (level, path, below) => {
  expect(levelBelow(level, path)).toBe(below);
});

test("a path keeps an empty level, and nothing else of the address", () => {
  const search = { source: "google", ad: "", period: "7d" };
  expect(pathOf(search)).toEqual({ source: "google", ad: "" });
});
