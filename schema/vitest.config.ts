import { defineConfig } from "vitest/config";

// The composition library loads graphql's CommonJS build, and a schema made by one build is refused by the other.
export default defineConfig({ resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] } });
