// Composes subgraphs into what a gateway needs. It applies none of Cortex's own rules, which are in admit.ts.

import { type ConfigurationData, federateSubgraphs, type SubgraphConfig } from "@wundergraph/composition";
import {
  type DocumentNode,
  GraphQLSchema,
  lexicographicSortSchema,
  print,
  printSchema,
  specifiedDirectives,
} from "graphql";

import "./url.ts";
import type { FieldSet, Graph, Source } from "./graph.ts";
import { Refusal } from "./refusal.ts";

export interface ParsedSubgraph {
  name: string;
  /** Empty for Cortex's own. */
  url: string;
  definitions: DocumentNode;
}

export interface Federated {
  graph: Graph;
  /** It also has what is `@inaccessible`. */
  wholeSchema: GraphQLSchema;
}

export function federate(subgraphs: ParsedSubgraph[]): Federated {
  const result = federateSubgraphs({ subgraphs });
  if (!result.success) {
    throw new Refusal(result.errors.map((error) => `the schemas do not compose: ${error.message}`));
  }
  const sources = subgraphs.map((subgraph) => {
    const config = result.subgraphConfigBySubgraphName.get(subgraph.name);
    if (!config) {
      throw new Error(`composition left out the subgraph ${subgraph.name}`);
    }
    return sourceOf(subgraph, config);
  });
  const graph: Graph = {
    clientSchema: printForClients(result.federatedGraphClientSchema),
    wholeSchema: result.shouldIncludeClientSchema ? print(result.federatedGraphAST) : undefined,
    sources,
    arguments: result.fieldConfigurations.map(({ typeName, fieldName, argumentNames }) => ({
      typeName,
      fieldName,
      names: argumentNames,
    })),
  };
  return { graph, wholeSchema: result.federatedGraphSchema };
}

/** Prints the schema without the directives that only subgraphs and the engine understand. */
function printForClients(schema: GraphQLSchema): string {
  const plain = new GraphQLSchema({ ...schema.toConfig(), directives: specifiedDirectives });
  return printSchema(lexicographicSortSchema(plain)) + "\n";
}

function sourceOf(subgraph: ParsedSubgraph, config: SubgraphConfig): Source {
  const types = [...config.configurationDataByTypeName.values()];
  const entityInterfaces = types.filter((type) => type.entityInterfaceConcreteTypeNames);
  return {
    name: subgraph.name,
    url: subgraph.url,
    sdl: print(subgraph.definitions),
    schema: printSchema(config.schema),
    rootNodes: types.filter((type) => type.isRootNode).map(fieldsOf),
    childNodes: types.filter((type) => !type.isRootNode).map(fieldsOf),
    keys: types.flatMap((type) => fieldSetsOf(type, "keys")),
    requires: types.flatMap((type) => fieldSetsOf(type, "requires")),
    provides: types.flatMap((type) => fieldSetsOf(type, "provides")),
    entityInterfaces: entityInterfaces.filter((type) => !type.isInterfaceObject).map(implementationsOf),
    interfaceObjects: entityInterfaces.filter((type) => type.isInterfaceObject).map(implementationsOf),
  };
}

function fieldsOf(type: ConfigurationData) {
  return {
    typeName: type.typeName,
    fieldNames: [...type.fieldNames],
    externalFieldNames: type.externalFieldNames?.size ? [...type.externalFieldNames] : undefined,
  };
}

function implementationsOf(type: ConfigurationData) {
  return { interfaceTypeName: type.typeName, concreteTypeNames: [...(type.entityInterfaceConcreteTypeNames ?? [])] };
}

function fieldSetsOf(type: ConfigurationData, directive: "keys" | "requires" | "provides"): FieldSet[] {
  return (type[directive] ?? []).map((set) => ({
    typeName: type.typeName,
    fieldName: set.fieldName,
    selectionSet: set.selectionSet,
    disableEntityResolver: set.disableEntityResolver,
    conditions: set.conditions?.map(({ fieldCoordinatesPath, fieldPath }) => ({
      coordinates: fieldCoordinatesPath,
      fieldPath,
    })),
  }));
}
