// Serves Cortex's subgraphs through Apollo's gateway, to compare Cortex's own with.
// Its arguments are a port, and a JSON object of the subgraphs' URLs.

import { readFileSync } from "node:fs";
import process from "node:process";

import { composeServices } from "@apollo/composition";
import { ApolloGateway, RemoteGraphQLDataSource } from "@apollo/gateway";
import { ApolloServer } from "@apollo/server";
import { startStandaloneServer } from "@apollo/server/standalone";
import { parse } from "graphql";

process.env.APOLLO_TELEMETRY_DISABLED = "true";

const [port, urls] = process.argv.slice(2).map((argument) => JSON.parse(argument));
const router = JSON.parse(readFileSync("schema/composed/router.json", "utf8"));
const { supergraphSdl, errors } = composeServices(
  router.sources.map(({ name, sdl }) => ({ name, url: urls[name], typeDefs: parse(sdl) })),
);
if (errors) throw new AggregateError(errors, "The subgraphs do not compose.");

const willSendRequest = ({ request, context }) => request.http.headers.set("authorization", context.authorization);
const gateway = new ApolloGateway({
  supergraphSdl,
  buildService: ({ url }) => new RemoteGraphQLDataSource({ url, willSendRequest }),
});
await startStandaloneServer(new ApolloServer({ gateway }), {
  listen: { host: "127.0.0.1", port },
  context: async ({ req }) => ({ authorization: req.headers.authorization }),
});
