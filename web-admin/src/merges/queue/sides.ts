import type { Candidate } from "../queries.ts";

export function areMerged({ a, b }: Candidate): boolean {
  return a.id === b.id;
}

/** One of a pair's people. Once they are merged both are the survivor, so each goes by the name that they had alone. */
export function personOn(candidate: Candidate, side: "a" | "b"): Candidate["a"] {
  if (!areMerged(candidate)) return candidate[side];
  return { ...candidate[side], displayName: candidate[`${side}NameBeforeMerge`] ?? null };
}
