import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { buildSchema } from "graphql";
import { expect, test } from "vitest";

import * as changes from "./composition/src/changes.ts";

const releasesFolder = join(import.meta.dirname, "..", "releases");
const releases = readdirSync(releasesFolder, { withFileTypes: true }).filter((entry) => entry.isDirectory());

function breakingChanges(releasedSDL: string, currentSDL: string): string[] {
  return changes.breakingChanges(buildSchema(releasedSDL), buildSchema(currentSDL));
}

test("the composed graph only extends each released one", () => {
  const current = readFileSync(join(import.meta.dirname, "composed", "graph.graphql"), "utf8");
  expect(releases).not.toHaveLength(0);
  for (const release of releases) {
    const released = readFileSync(join(releasesFolder, release.name, "graph.graphql"), "utf8");
    expect(breakingChanges(released, current), `changes since ${release.name}`).toEqual([]);
  }
});

const example = `
  type Query { leads(first: Int = 50, filter: Filter): [Lead!]! }
  type Lead { id: ID! name: String channel: Channel }
  input Filter { robots: Boolean! = false }
  enum Channel { WEB }`;

test.each([
  ["a new field", "id: ID!", "id: ID! robot: Boolean", 0],
  ["a new optional argument", "first: Int = 50", "first: Int = 50, after: String", 0],
  ["a new value of an enum", "WEB", "WEB IMPORT", 0],
  ["a removed field", "name: String", "", 1],
  ["a field that may now be null", "[Lead!]!", "[Lead!]", 1],
  ["a new required argument", "first: Int = 50", "first: Int = 50, after: String!", 1],
  ["an argument with another default", "= 50", "= 20", 1],
  ["an input field that has lost its default", "= false", "", 1],
  ["a renamed value of an enum", "WEB", "SITE", 1],
])("the check judges %s", (_, before, after, breaks) => {
  expect(breakingChanges(example, example.replace(before, after))).toHaveLength(breaks);
});
