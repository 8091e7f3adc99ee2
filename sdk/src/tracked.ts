import type { Occurrence, Sender } from "./edge.ts";

export type Metadata = Record<string, unknown>;

export interface TrackedEvent extends Occurrence {
  type: string;
  referrer?: string;
  metadata: Metadata;
}

/** An event, with the key and the consent that it happened under. */
export type Tracked = [Sender, TrackedEvent];
