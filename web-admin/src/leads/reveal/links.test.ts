import { expect, test } from "vitest";

import { linksOf } from "./links.ts";

test.each([
  ["PHONE", "+5541988880000", true, ["tel:+5541988880000", "https://wa.me/5541988880000"]],
  ["PHONE", "+5541988880000", false, []],
  ["PHONE", "javascript:alert(1)", true, []],
  ["EMAIL", "ana@example.com", true, ["mailto:ana@example.com"]],
  ["EMAIL", "a?cc=b&body=c@example.com", true, ["mailto:a%3Fcc%3Db%26body%3Dc@example.com"]],
  ["EMAIL", "ana@", false, []],
  ["CPF", "52998224725", true, []],
])("the links of the %s %s", (kind, value, valid, hrefs) => {
  expect(linksOf({ kind, value, valid }).map(({ href }) => href)).toEqual(hrefs);
});
