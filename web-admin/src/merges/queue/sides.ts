import type { Candidate } from "../queries.ts";

/** One of a pair's people. In a settled pair each goes by the name that they had alone, since they may now be one. */
export function personOn(candidate: Candidate, side: "a" | "b"): Candidate["a"] {
  const ownName = candidate[`${side}NameBeforeMerge`]; // Only the lists of settled pairs ask for it.
  return ownName === undefined ? candidate[side] : { ...candidate[side], displayName: ownName };
}
