import { defineConfig } from "vitest/config";

export default defineConfig({
  // The composition library loads graphql's CommonJS build, and a schema made by one build is refused by the other.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  // Composing is slow while the race detector's build has the cores.
  test: { testTimeout: 60_000 },
});
