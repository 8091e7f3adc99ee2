// Adds outside subgraphs to Cortex's own graph, or refuses them. Begin here.

import { buildSchema, parse } from "graphql";

import { adapt } from "./adapt.ts";
import { changesBeyondNewFields } from "./changes.ts";
import { federate, type ParsedSubgraph } from "./federate.ts";
import type { Graph } from "./graph.ts";
import { normalize } from "./normalize.ts";
import { refuseIfAny } from "./refusal.ts";
import { checkDeclarations, checkExtendedTypes, checkFieldSets, checkOverlaps, checkResolvedFields } from "./rules.ts";

export interface Subgraph {
  name: string;
  url: string;
  sdl: string;
}

export function admit(own: Graph, subgraphs: Subgraph[]): Graph {
  const ownSchema = buildSchema(own.clientSchema, { assumeValid: true, noLocation: true });
  const outside = subgraphs.map(({ name, url, sdl }): ParsedSubgraph => {
    return { name, url, definitions: adapt(normalize(name, sdl), ownSchema) };
  });
  refuseIfAny(outside.flatMap((subgraph) => checkDeclarations(subgraph, ownSchema)));
  refuseIfAny(outside.flatMap((subgraph) => checkExtendedTypes(subgraph, ownSchema, own.sources)));
  refuseIfAny(checkOverlaps(outside, ownSchema));

  const inside = own.sources.map(({ name, sdl }): ParsedSubgraph => {
    return { name, url: "", definitions: parse(sdl, { noLocation: true }) };
  });
  const { graph, wholeSchema } = federate([...inside, ...outside]);

  const outsideSources = graph.sources.slice(inside.length);
  refuseIfAny(outsideSources.flatMap((source) => checkFieldSets(source, wholeSchema, ownSchema)));
  refuseIfAny(outsideSources.flatMap((source) => checkResolvedFields(source, ownSchema)));
  // Reading the printed schema compares what clients will really get.
  const clientSchema = buildSchema(graph.clientSchema, { assumeValid: true, noLocation: true });
  const changes = changesBeyondNewFields(ownSchema, clientSchema);
  refuseIfAny(changes.map((change) => `Cortex's own graph would change: ${change}`));
  return graph;
}
