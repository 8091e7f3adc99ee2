import { expect, test } from "vitest";

import { matches } from "./matching.ts";

test.each([
  ["", "Relatórios", true],
  ["RELATO", "Relatórios", true],
  ["serv cont", "Contas de serviço", true],
  ["ana", "Canais", false],
  ["contas ana", "Contas de serviço", false],
])("%j in %s is %s", (typed, name, expected) => {
  expect(matches(typed, name)).toBe(expected);
});
