import { occurrence, sender } from "./edge.ts";
import { defer } from "./lifecycle.ts";
import { enqueue } from "./queue.ts";
import type { Metadata, Tracked } from "./tracked.ts";

/** Describes what is happening now. The metadata is copied, since the page may change it before it is sent. */
export function newEvent(type: string, metadata: Metadata = {}, sourceRef?: string): Tracked {
  const copy = JSON.parse(JSON.stringify(metadata)) as Metadata;
  return [sender(), { ...occurrence(sourceRef), type, metadata: copy }];
}

export function track(type: string, metadata?: Metadata, sourceRef?: string): void {
  const tracked = newEvent(type, metadata, sourceRef);
  defer(() => {
    enqueue(tracked);
  });
}
