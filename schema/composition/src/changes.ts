// Compares two schemas. Each function describes the differences that it finds, in sentences.

import {
  DangerousChangeType,
  findBreakingChanges,
  findDangerousChanges,
  type GraphQLSchema,
  isEnumType,
  isInputObjectType,
  isObjectType,
} from "graphql";

/** Lists the changes that make an earlier query fail, or make it ask for something else. */
export function breakingChanges(before: GraphQLSchema, after: GraphQLSchema): string[] {
  const changedDefaults = findDangerousChanges(before, after).filter(
    (change) => change.type === DangerousChangeType.ARG_DEFAULT_VALUE_CHANGE,
  );
  const found = [...findBreakingChanges(before, after), ...changedDefaults].map((change) => change.description);
  return [...found, ...changedInputDefaults(before, after, "existing")];
}

/** Lists every change other than a new type, or a new field of an object. */
export function changesBeyondNewFields(before: GraphQLSchema, after: GraphQLSchema): string[] {
  const found = [...findBreakingChanges(before, after), ...findDangerousChanges(before, after)];
  const deprecatedBefore = new Set(deprecations(before, before));
  return [
    ...found.map((change) => change.description),
    ...changedInputDefaults(before, after, "all"),
    ...deprecations(after, before).filter((deprecation) => !deprecatedBefore.has(deprecation)),
  ];
}

/** graphql-js compares the defaults of arguments, but not those of input fields. A first default breaks no query. */
function changedInputDefaults(before: GraphQLSchema, after: GraphQLSchema, compared: "existing" | "all"): string[] {
  const changes: string[] = [];
  for (const type of Object.values(before.getTypeMap()).filter(isInputObjectType)) {
    const typeAfter = after.getType(type.name);
    if (!isInputObjectType(typeAfter)) {
      continue;
    }
    if (typeAfter.isOneOf && !type.isOneOf) {
      changes.push(`${type.name} now takes only one field.`);
    }
    for (const { name, defaultValue } of Object.values(type.getFields())) {
      const field = typeAfter.getFields()[name];
      const isCompared = compared === "all" || defaultValue !== undefined;
      if (field && isCompared && JSON.stringify(field.defaultValue) !== JSON.stringify(defaultValue)) {
        changes.push(`${type.name}.${name} has changed its default.`);
      }
    }
  }
  return changes;
}

/** Lists what a schema deprecates, among the fields and enum values that `known` has. */
function deprecations(schema: GraphQLSchema, known: GraphQLSchema): string[] {
  return Object.keys(known.getTypeMap()).flatMap((typeName) => {
    const knownNames = new Set(membersOf(known, typeName).map((member) => member.name));
    return membersOf(schema, typeName)
      .filter((member) => knownNames.has(member.name) && typeof member.deprecationReason === "string")
      .map((member) => `${typeName}.${member.name} was deprecated.`);
  });
}

function membersOf(schema: GraphQLSchema, typeName: string): readonly { name: string; deprecationReason?: unknown }[] {
  const type = schema.getType(typeName);
  if (isEnumType(type)) {
    return type.getValues();
  }
  if (isObjectType(type)) {
    return Object.values(type.getFields());
  }
  return isInputObjectType(type) ? Object.values(type.getFields()) : [];
}
