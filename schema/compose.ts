// Composes the subgraphs into composed/. A subgraph is a folder of *.graphqls
// files, named for its service; common.graphqls is part of each.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { parse } from "graphql";

import { federate } from "./composition/src/federate.ts";

const root = import.meta.dirname;

function findSubgraphs() {
  return readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .flatMap((name) => {
      const files = readdirSync(join(root, name))
        .filter((file) => file.endsWith(".graphqls"))
        .sort()
        .map((file) => join(name, file));
      if (files.length === 0) {
        return [];
      }
      const sdl = ["common.graphqls", ...files].map((file) => readFileSync(join(root, file), "utf8")).join("\n");
      // The gateway is given the addresses when it starts.
      return [{ name, definitions: parse(sdl), url: "" }];
    });
}

const { clientSchema, ...router } = federate(findSubgraphs()).graph;

mkdirSync(join(root, "composed"), { recursive: true });
writeFileSync(join(root, "composed", "graph.graphql"), clientSchema);
writeFileSync(join(root, "composed", "router.json"), JSON.stringify(router, null, 2) + "\n");
