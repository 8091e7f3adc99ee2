// Subgraph libraries print one schema in many ways. This rewrites them all into one, so that a rule cannot be
// avoided by spelling a directive or a root type differently.

import {
  type ConstDirectiveNode,
  type DefinitionNode,
  type DocumentNode,
  GraphQLError,
  isTypeDefinitionNode,
  isTypeExtensionNode,
  Kind,
  type NameNode,
  parse,
  valueFromASTUntyped,
  visit,
} from "graphql";

import { Refusal } from "./refusal.ts";

/** Any other directive is the subgraph's own business, and is dropped. */
const keptDirectives = new Set([
  ...["key", "extends", "external", "requires", "provides", "shareable", "override", "inaccessible"],
  ...["interfaceObject", "deprecated", "specifiedBy", "oneOf"],
]);

/** Dropping one of these would leave a field open, or without an argument, and nobody would be told. */
const unsupportedDirectives = new Set(["authenticated", "requiresScopes", "policy", "context", "fromContext"]);

const plumbingType = /^(_Any|_Entity|_Service|_?FieldSet|(link|federation)__.*)$/;
const plumbingFields = new Set(["_service", "_entities"]);
const rootTypeNames = { query: "Query", mutation: "Mutation", subscription: "Subscription" };
const federationTwo = parse(`extend schema @link(url: "https://specs.apollo.dev/federation/v2.5")`, {
  noLocation: true,
});

const maxLexicalTokens = 50_000;

/** The arguments of the `@link` to the federation specification. */
interface Link {
  url?: unknown;
  as?: unknown;
  import?: unknown;
}

/** Parses a subgraph's SDL. What it returns has federation's directives and the root types under their usual names. */
export function normalize(service: string, sdl: string): DocumentNode {
  const document = parseSDL(service, sdl);
  const link = findFederationLink(document);
  const roots = rootRenames(document);
  const renameRoot = <Node extends { name: NameNode }>(node: Node): Node =>
    withName(node, roots.get(node.name.value) ?? node.name.value);

  const renamed = visit(document, {
    SchemaDefinition: () => null,
    SchemaExtension: () => null,
    DirectiveDefinition: () => null,
    FieldDefinition: (field) => (plumbingFields.has(field.name.value) ? null : undefined),
    ObjectTypeDefinition: { leave: renameRoot },
    ObjectTypeExtension: { leave: renameRoot },
    NamedType: { leave: renameRoot },
    Directive: {
      leave(directive) {
        const name = usualName(directive.name.value, link);
        if (unsupportedDirectives.has(name)) {
          throw new Refusal([`${service} uses @${name}, which the gateway does not apply: do that in the service`]);
        }
        return keptDirectives.has(name) ? withName(directive, name) : null;
      },
    },
  });
  const definitions = renamed.definitions.filter(isWorthKeeping);
  return { kind: Kind.DOCUMENT, definitions: link ? [...federationTwo.definitions, ...definitions] : definitions };
}

function parseSDL(service: string, sdl: string): DocumentNode {
  try {
    return parse(sdl, { noLocation: true, maxLexicalTokens });
  } catch (error) {
    if (error instanceof GraphQLError) {
      const line = error.locations?.[0]?.line ?? 1;
      throw new Refusal([`the schema of ${service} cannot be read: line ${line}: ${error.message}`]);
    }
    throw error;
  }
}

function schemaDefinitions(document: DocumentNode) {
  return document.definitions.filter(
    (definition) => definition.kind === Kind.SCHEMA_DEFINITION || definition.kind === Kind.SCHEMA_EXTENSION,
  );
}

/** A Federation 1 schema has no such link. */
function findFederationLink(document: DocumentNode): Link | undefined {
  return schemaDefinitions(document)
    .flatMap((definition) => definition.directives ?? [])
    .filter((directive) => directive.name.value === "link")
    .map(argumentsOf)
    .find((link) => typeof link.url === "string" && link.url.includes("specs.apollo.dev/federation/"));
}

function argumentsOf(directive: ConstDirectiveNode): Link {
  const pairs = (directive.arguments ?? []).map(({ name, value }) => [name.value, valueFromASTUntyped(value)] as const);
  return Object.fromEntries(pairs);
}

/** Undoes a renaming import, and the prefix of a directive that was not imported. */
function usualName(written: string, link: Link | undefined): string {
  const imports: unknown[] = Array.isArray(link?.import) ? link.import : [];
  const renamed = imports.filter(isRenamingImport).find((entry) => entry.as === `@${written}`);
  if (renamed) {
    return renamed.name.replace("@", "");
  }
  const prefix = typeof link?.as === "string" ? `${link.as}__` : "federation__";
  return written.startsWith(prefix) ? written.slice(prefix.length) : written;
}

function isRenamingImport(entry: unknown): entry is { name: string; as: unknown } {
  return (
    typeof entry === "object" && entry !== null && "as" in entry && "name" in entry && typeof entry.name === "string"
  );
}

function rootRenames(document: DocumentNode): Map<string, string> {
  const operations = schemaDefinitions(document).flatMap((definition) => definition.operationTypes ?? []);
  return new Map(operations.map(({ operation, type }) => [type.name.value, rootTypeNames[operation]]));
}

function withName<Node extends { name: NameNode }>(node: Node, name: string): Node {
  return { ...node, name: { kind: Kind.NAME, value: name } };
}

/** Leaves out federation's own types, and a Query that had only federation's fields. */
function isWorthKeeping(definition: DefinitionNode): boolean {
  if (!isTypeDefinitionNode(definition) && !isTypeExtensionNode(definition)) {
    return false;
  }
  const isEmptyQuery = definition.name.value === "Query" && "fields" in definition && !definition.fields?.length;
  return !isEmptyQuery && !plumbingType.test(definition.name.value);
}
