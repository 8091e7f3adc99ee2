// What an outside subgraph may declare. Each function returns the causes for refusing it, in words for its author.

import {
  type ConstDirectiveNode,
  type DocumentNode,
  type FieldDefinitionNode,
  getNamedType,
  type GraphQLSchema,
  isInterfaceType,
  isObjectType,
  isTypeDefinitionNode,
  isTypeExtensionNode,
  Kind,
  parse,
  TypeInfo,
  type TypeNode,
  visit,
  visitWithTypeInfo,
} from "graphql";

import type { ParsedSubgraph } from "./federate.ts";
import type { FieldSet, Source } from "./graph.ts";
import { readableCoordinates } from "./readable.ts";

const rootTypes = new Set(["Query", "Mutation", "Subscription"]);

interface DeclaredField {
  typeName: string;
  coordinate: string;
  node: FieldDefinitionNode;
  isExternal: boolean;
}

/** Checks a subgraph against Cortex's own schema, before composing. */
export function checkDeclarations({ name, definitions }: ParsedSubgraph, own: GraphQLSchema): string[] {
  const causes = declaredFields(definitions).flatMap((field) => checkField(field, own) ?? []);
  if (declaredTypes(definitions).some((type) => type.name.value === "Subscription")) {
    causes.push("declares subscriptions, which the gateway does not serve");
  }
  visit(definitions, {
    NamedType({ name: { value } }) {
      if (rootTypes.has(value)) {
        causes.push(`uses ${value} as the type of a field or in a union`);
      }
    },
  });
  return causes.map((cause) => `${name} ${cause}`);
}

function checkField({ typeName, coordinate, node, isExternal }: DeclaredField, own: GraphQLSchema): string | undefined {
  if (hasDirective(node, "override")) {
    return `overrides ${coordinate}: a service may only add fields`;
  }
  if (hasDirective(node, "provides")) {
    return `has @provides on ${coordinate}: only Cortex may answer for its own fields`;
  }
  const ownField = findField(own, typeName, node.name.value);
  if (!ownField) {
    return undefined;
  }
  const isKey = node.name.value === "id" && readableCoordinates.has(coordinate);
  if (!isKey && !isExternal) {
    return `shares ${coordinate}, which is Cortex's own: rename the field or its type, or mark it @external to read it`;
  }
  if (!readableCoordinates.has(coordinate)) {
    return `asks for ${coordinate}, which is not given to outside services because it may be personal or secret`;
  }
  const ownType = getNamedType(ownField.type).name;
  if (namedType(node.type) !== ownType) {
    return `declares ${coordinate} as ${namedType(node.type)}, and in Cortex it is ${ownType}`;
  }
  return undefined;
}

/** Refuses a new field on a type of Cortex's that has no key. Its author usually meant a type of their own. */
export function checkExtendedTypes(
  { name, definitions }: ParsedSubgraph,
  own: GraphQLSchema,
  ownSources: Source[],
): string[] {
  const entities = new Set(ownSources.flatMap((source) => source.keys.map((key) => key.typeName)));
  const extended = declaredFields(definitions)
    .filter(({ typeName, node }) => isObjectType(own.getType(typeName)) && !findField(own, typeName, node.name.value))
    .map((field) => field.typeName);
  return [...new Set(extended)]
    .filter((typeName) => !entities.has(typeName) && !rootTypes.has(typeName))
    .map((typeName) => `${name} declares ${typeName}, a type of Cortex's that takes no more fields: rename yours`);
}

/** Keeps outside services apart: one's fields may hold personal data, and its types are not another's to change. */
export function checkOverlaps(outside: ParsedSubgraph[], own: GraphQLSchema): string[] {
  const owners = new Map<string, string>();
  const causes: string[] = [];
  for (const { name, definitions } of outside) {
    for (const claim of claimedNames(definitions, own)) {
      const owner = owners.get(claim) ?? name;
      owners.set(claim, owner);
      if (owner !== name) {
        causes.push(`${owner} and ${name} both declare ${claim}: a service may not share or read another's`);
      }
    }
  }
  return causes;
}

/** Returns the types that a subgraph adds, other than scalars, and the fields that it adds to Cortex's. */
function claimedNames(definitions: DocumentNode, own: GraphQLSchema): string[] {
  const types = declaredTypes(definitions)
    .filter((type) => type.kind !== Kind.SCALAR_TYPE_DEFINITION && !own.getType(type.name.value))
    .map((type) => type.name.value);
  const fields = declaredFields(definitions)
    .filter(({ typeName, node }) => own.getType(typeName) && !findField(own, typeName, node.name.value))
    .map((field) => field.coordinate);
  return [...types, ...fields];
}

/** Checks everything that the gateway will send to a service, at any depth, in the graph as it was composed. */
export function checkFieldSets(source: Source, whole: GraphQLSchema, own: GraphQLSchema): string[] {
  const check = (directive: "@key" | "@requires", set: FieldSet): string[] =>
    selectedFields(set, whole).flatMap(({ typeName, fieldName, isPlain }) => {
      const coordinate = `${typeName}.${fieldName}`;
      const use = `${source.name} has ${coordinate} in a ${directive} of ${set.typeName}`;
      if (!isPlain) {
        return `${use} with an alias or a directive`;
      }
      if (!findField(own, typeName, fieldName)) {
        return resolves(source, typeName, fieldName) ? [] : `${use}, and it is not the service's own`;
      }
      if (!readableCoordinates.has(coordinate)) {
        return `${use}, and it is not given to outside services`;
      }
      return directive === "@key" && fieldName !== "id" ? `${use}: the key of Cortex's types is id` : [];
    });
  return [
    ...source.keys.flatMap((set) => check("@key", set)),
    ...source.requires.flatMap((set) => check("@requires", set)),
  ];
}

/** Checks that composition will not have the gateway ask a service for a field of Cortex's own, other than a key. */
export function checkResolvedFields(source: Source, own: GraphQLSchema): string[] {
  return [...source.rootNodes, ...source.childNodes].flatMap(({ typeName, fieldNames }) =>
    fieldNames
      .filter((fieldName) => fieldName !== "id" && findField(own, typeName, fieldName))
      .map((fieldName) => `${source.name} would answer for ${typeName}.${fieldName}, which is Cortex's own`),
  );
}

function selectedFields(set: FieldSet, schema: GraphQLSchema) {
  const fields: { typeName: string; fieldName: string; isPlain: boolean }[] = [];
  const types = new TypeInfo(schema);
  const visitor = visitWithTypeInfo(types, {
    Field(field) {
      fields.push({
        typeName: types.getParentType()?.name ?? "",
        fieldName: field.name.value,
        isPlain: !field.alias && !field.directives?.length,
      });
    },
  });
  visit(parse(`fragment Selected on ${set.typeName} { ${set.selectionSet} }`), visitor);
  return fields.filter((field) => field.fieldName !== "__typename" || !field.isPlain);
}

function resolves(source: Source, typeName: string, fieldName: string): boolean {
  const types = [...source.rootNodes, ...source.childNodes];
  return types.some((type) => type.typeName === typeName && type.fieldNames.includes(fieldName));
}

export function findField(schema: GraphQLSchema, typeName: string, fieldName: string) {
  const type = schema.getType(typeName);
  return isObjectType(type) || isInterfaceType(type) ? type.getFields()[fieldName] : undefined;
}

function declaredTypes(document: DocumentNode) {
  return document.definitions.filter((node) => isTypeDefinitionNode(node) || isTypeExtensionNode(node));
}

function declaredFields(document: DocumentNode): DeclaredField[] {
  return declaredTypes(document).flatMap((type) => {
    const members = "fields" in type ? [...(type.fields ?? [])] : [];
    return members
      .filter((node) => node.kind === Kind.FIELD_DEFINITION)
      .map((node) => ({
        typeName: type.name.value,
        coordinate: `${type.name.value}.${node.name.value}`,
        node,
        isExternal: hasDirective(node, "external") || hasDirective(type, "external"),
      }));
  });
}

function hasDirective(node: { directives?: readonly ConstDirectiveNode[] }, name: string): boolean {
  return node.directives?.some((directive) => directive.name.value === name) ?? false;
}

function namedType(type: TypeNode): string {
  return type.kind === Kind.NAMED_TYPE ? type.name.value : namedType(type.type);
}
