// The two changes that Cortex makes to an outside schema, where refusing it would help nobody.

import {
  type DefinitionNode,
  type DocumentNode,
  type FieldDefinitionNode,
  type GraphQLSchema,
  isTypeDefinitionNode,
  isTypeExtensionNode,
  Kind,
  visit,
} from "graphql";

import { findField } from "./rules.ts";

/**
 * Makes nullable each field that a service adds to one of Cortex's types, Query and Mutation included. Otherwise the
 * service's failure would take the whole object with it. Also drops its descriptions of what Cortex has described.
 */
export function adapt(document: DocumentNode, own: GraphQLSchema): DocumentNode {
  return { ...document, definitions: document.definitions.map((definition) => adaptType(definition, own)) };
}

function adaptType(definition: DefinitionNode, own: GraphQLSchema): DefinitionNode {
  const isType = isTypeDefinitionNode(definition) || isTypeExtensionNode(definition);
  if (!isType || !own.getType(definition.name.value)) {
    return definition;
  }
  const plain = withoutDescriptions(definition);
  if (plain.kind !== Kind.OBJECT_TYPE_DEFINITION && plain.kind !== Kind.OBJECT_TYPE_EXTENSION) {
    return plain;
  }
  const declared = (definition as typeof plain).fields ?? [];
  const fields = declared.map((field) =>
    findField(own, plain.name.value, field.name.value) ? withoutDescriptions(field) : nullable(field),
  );
  return { ...plain, fields };
}

function nullable(field: FieldDefinitionNode): FieldDefinitionNode {
  return field.type.kind === Kind.NON_NULL_TYPE ? { ...field, type: field.type.type } : field;
}

function withoutDescriptions<Node extends DefinitionNode | FieldDefinitionNode>(node: Node): Node {
  return visit(node, { StringValue: (_, key) => (key === "description" ? null : undefined) });
}
