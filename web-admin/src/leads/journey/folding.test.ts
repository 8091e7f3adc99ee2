import { expect, test } from "vitest";

import { fold } from "./folding.ts";

/** Takes each event as "type subject", newest first, and returns each fold as its places in that list. */
function folded(...events: string[]): number[][] {
  const whole = events.map((event, place) => {
    const [type = "", sourceRef = null] = event.split(" ");
    return { place, type, sourceRef, url: "/", metadata: null };
  });
  return fold(whole).map((same) => same.map(({ place }) => place));
}

test("the steps of one form fold into the latest, even around other events", () => {
  expect(folded("form_progress a", "click", "form_progress a", "form_progress b")).toEqual([[0, 2], [1], [3]]);
});

test("a form that is begun again after it was sent stays apart", () => {
  expect(folded("form_progress a", "form_submit a", "form_progress a")).toEqual([[0], [1], [2]]);
});

test("a page folds only when it is seen twice in a row", () => {
  expect(folded("page_view a", "page_view a", "page_view b", "page_view a")).toEqual([[0, 1], [2], [3]]);
});

test("submissions, purchases and a tenant's own events never fold", () => {
  expect(folded("form_submit a", "form_submit a", "purchase", "purchase", "quiz", "quiz")).toHaveLength(6);
});

test("errors of different causes stay apart", () => {
  const error = (error_code: string) => ({ type: "form_error", url: "/", sourceRef: "a", metadata: { error_code } });
  expect(fold([error("network"), error("validation"), error("network")]).map(({ length }) => length)).toEqual([2, 1]);
});
