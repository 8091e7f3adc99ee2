import type { Channel } from "./queries.ts";

/** From the widest to the narrowest. */
export const levels = ["channel", "source", "campaign", "ad", "keyword"] as const;

export type Level = (typeof levels)[number];

export type Grouping = Level | "property" | "field";

/** What a report is narrowed to. An empty text is the traffic that has nothing at that level. */
export type Path = { channel?: Channel } & Partial<Record<Exclude<Level, "channel">, string>>;

export function isLevel(text: string | undefined): text is Level {
  return levels.some((level) => level === text);
}

/** Reads an address's path. The server refuses a channel that does not exist. */
export function pathOf(search: Partial<Record<Level, string>>): Path {
  return Object.fromEntries(levels.flatMap((level) => (search[level] === undefined ? [] : [[level, search[level]]])));
}

/** What a row opens into, if anything. A campaign may run on several sources, so those come before its ads. */
export function levelBelow(level: Level, path: Path): Level | undefined {
  if (path.channel === "DIRECT") return undefined;
  const below = levels.slice(levels.indexOf(level) + 1);
  const candidates: Level[] = level === "campaign" ? ["source", ...below] : below;
  return candidates.find((candidate) => path[candidate] === undefined);
}
