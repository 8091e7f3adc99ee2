import { expect, test } from "vitest";

import { punctuate } from "./punctuate.ts";

test.each([
  ["PHONE", "+5541988880000", "+55 41 98888-0000"],
  ["PHONE", "+554133330000", "+55 41 3333-0000"],
  ["PHONE", "+12025550100", "+12025550100"],
  ["GUARDIAN_PHONE", "+5541988880000", "+55 41 98888-0000"],
  ["CPF", "52998224725", "529.982.247-25"],
  ["CPF", "5299822", "5299822"],
  ["CNPJ", "12ABC34501DE35", "12.ABC.345/01DE-35"],
  ["RG", "52998224725", "52998224725"],
])("%s %s reads as %s", (kind, value, written) => {
  expect(punctuate(kind, value)).toBe(written);
});
