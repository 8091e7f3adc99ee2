import { readFileSync } from "node:fs";
import { join } from "node:path";

import { buildSchema } from "graphql";
import { expect, test } from "vitest";

import { admit } from "./admit.ts";
import type { Graph } from "./graph.ts";
import { readableCoordinates } from "./readable.ts";
import { findField } from "./rules.ts";

const readComposed = (file: string) => readFileSync(join(import.meta.dirname, "..", "..", "composed", file), "utf8");
const own = { ...(JSON.parse(readComposed("router.json")) as Graph), clientSchema: readComposed("graph.graphql") };

function compose(...schemas: string[]): string {
  const subgraphs = schemas.map((sdl, index) => ({ name: `service${index}`, url: "http://service.test", sdl }));
  return admit(own, subgraphs).clientSchema;
}

const link = (imports: string) => `extend schema @link(url: "https://specs.apollo.dev/federation/v2.9", ${imports})`;
const person = (fields: string) => `type Person @key(fields: "id") { id: ID! ${fields} }`;

test.each([
  ["by hand", `extend type Person @key(fields: "id") { id: ID! @external score: Int! }`],
  ["with @extends", `type Person @key(fields: "id") @extends { id: ID! @external score: Int! }`],
  [
    "with federation's own definitions",
    `schema @link(url: "https://specs.apollo.dev/link/v1.0") { query: Query }
    ${link(`import: ["@key"]`)}
    directive @link(url: String, as: String, for: link__Purpose, import: [link__Import]) repeatable on SCHEMA
    directive @key(fields: federation__FieldSet!, resolvable: Boolean = true) repeatable on OBJECT | INTERFACE
    directive @federation__authenticated on FIELD_DEFINITION
    enum link__Purpose { SECURITY EXECUTION }
    scalar link__Import scalar federation__FieldSet scalar _Any
    type _Service { sdl: String }
    union _Entity = Person
    type Query { _entities(representations: [_Any!]!): [_Entity]! _service: _Service! }
    ${person("score: Int!")}`,
  ],
  [
    "with gqlgen's directives",
    `directive @goField(forceResolver: Boolean) on FIELD_DEFINITION
    type Person @key(fields: "id") @entityResolver(multi: true) { id: ID! score: Int! @goField(forceResolver: true) }`,
  ],
  [
    "with renamed directives and roots",
    `${link(`import: [{name: "@key", as: "@id"}]`)} schema { query: Root } type Root { best: Person! }
    type Person @id(fields: "id") { id: ID! score: Int! @federation__shareable }`,
  ],
  [
    "requiring what is readable",
    `${link(`import: ["@key", "@external", "@requires"]`)}
    enum PersonStatus { IDENTIFIED ENROLLED ERASED }
    type ServicePresence { service: String! @external }
    ${person(`status: PersonStatus @external presences: [ServicePresence!] @external
      score: Int! @requires(fields: "status presences { service }")`)}`,
  ],
  [
    "requiring a journey",
    `scalar Time type EventConnection @external { nodes: [Event!]! } type Event @external { type: String! }
    ${person(`events(first: Int! = 50, after: String, from: Time, to: Time, types: [String!]): EventConnection! @external
      score: Int! @requires(fields: "events(first: 5) { nodes { type } }")`)}`,
  ],
])("a schema written %s is accepted, and its field may be null", (_, sdl) => {
  expect(compose(sdl)).toContain("  score: Int\n");
});

test("only the fields added to Cortex's types become nullable, and Cortex's descriptions stay", () => {
  const composed = compose(`
    type Query { order: Order! } type Mutation { pay: Order! } type Order { total: Int! }
    "${"A longer description wins. ".repeat(9)}" scalar Time`);
  expect(composed).toContain("  order: Order\n");
  expect(composed).toContain("  pay: Order\n");
  expect(composed).toContain("  total: Int!\n");
  expect(composed).not.toContain("A longer description");
});

const query = "type Query { ping: Int }";
const filter = (fields: string) => `type Query { count(by: ValueFilter): Int } input ValueFilter { ${fields} }
  enum Presence { PRESENT ABSENT NOT_YET_CAPTURED }`;

test.each([
  ["do not compose", person("score: Unknown")],
  ["overrides Person.displayName", person(`displayName: String @override(from: "identity")`)],
  ["overrides Person.status", `${link(`as: "f"`)} ${person(`status: String @f__override(from: "identity")`)}`],
  ["shares Person.displayName", person("displayName: String @shareable")],
  ["shares Query.person", `schema { query: Root } type Root { person(id: ID!): Person } ${person("")}`],
  ["shares PageInfo.hasNextPage", `${query} type PageInfo @shareable { hasNextPage: Boolean! }`],
  ["declares Product, a type of Cortex's", "type Query { best: Product } type Product { sku: String }"],
  ["has @provides", `type Query { best: Person @provides(fields: "status") } ${person("status: String @external")}`],
  ["asks for Person.displayName", person(`displayName: String @external a: Int @requires(fields: "displayName")`)],
  ["asks for Person.displayName", `extend type Person @key(fields: "displayName") { displayName: String @external }`],
  [
    "asks for Person.displayName",
    `type Lead @key(fields: "id") { id: ID! person: Person @external a: Int @requires(fields: "person{displayName}") }
    type Person @external { displayName: String }`,
  ],
  ["asks for IngestKey.value", `type IngestKey @key(fields: "id") { id: ID! value: String! @external }`],
  ["asks for SubjectAccess.tracking", `type SubjectAccess @key(fields: "id") { id: ID! tracking: JSON! @external }`],
  ["in Cortex it is ServicePresence", `scalar Raw ${person("presences: Raw @external")}`],
  [
    "would change: Person.events arg after was removed",
    `type EventConnection @external { nodes: [Event!]! } type Event @external { type: String! }
    ${person(`events(first: Int! = 50): EventConnection! @external a: Int @requires(fields: "events{nodes{type}}")`)}`,
  ],
  ["declares Lane, a type of Cortex's", `extend type Lane @key(fields: "name") { name: String! @external cards: Int }`],
  ["the key of Cortex's types is id", `extend type Lane @key(fields: "name") { name: String! @external }`],
  ["subscriptions", `${query} type Subscription { ticks: Int }`],
  ["uses Mutation as the type", "type Query { write: Mutation } type Mutation { pay: Int }"],
  ["uses @authenticated", "type Query { secret: Int @authenticated }"],
  ["would change: Person.id was removed", `type Person @key(fields: "id") { id: ID! @inaccessible a: Int }`],
  ["would change: Person.id changed type", `type Person @key(fields: "id") { id: ID a: Int }`],
  ["would change: Person.id was deprecated", `type Person @key(fields: "id") { id: ID! @deprecated a: Int }`],
  ["would change: VIP was added", `${query} enum PersonStatus { VIP }`],
  ["would change: ValueFilter.value was removed", filter("key: String! presence: Presence! = PRESENT")],
  ["Node added to interfaces", `interface Node { id: ID! } type Person implements Node @key(fields: "id") { id: ID! }`],
])("a schema is refused with %j", (cause, sdl) => {
  expect(() => compose(sdl)).toThrow(cause);
});

test("a service can neither read nor share what another has added", () => {
  const first = `${person("nickname: String")} type Query { order: Order } type Order @key(fields: "id") { id: ID! }`;
  const reader = person(`nickname: String @external a: Int @requires(fields: "nickname")`);
  expect(() => compose(first, reader)).toThrow("both declare Person.nickname");
  expect(() => compose(first, `type Order @key(fields: "id") { id: ID! a: Int }`)).toThrow("both declare Order");
  expect(compose(first, person("score: Int"))).toContain("  score: Int\n");
});

test("every readable field exists", () => {
  const schema = buildSchema(own.clientSchema);
  const missing = [...readableCoordinates].filter((coordinate) => {
    const [type = "", field = ""] = coordinate.split(".");
    return !findField(schema, type, field);
  });
  expect(missing).toEqual([]);
});
