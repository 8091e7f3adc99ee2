// The backlog holds a redacted copy of each unsent event, for the next page to send.
// Each has a storage key of its own, so tabs never overwrite one another. If two tabs
// send the same one, the edge counts it once.

import { pageTextMember } from "./evidence.ts";
import { coalesce } from "./lifecycle.ts";
import { listen } from "./page.ts";
import { holdsContact, redact, redactUrl } from "./personal.ts";
import { keys, parse, read, remove, write } from "./storage.ts";
import { collector } from "./tag.ts";
import type { Metadata, Tracked } from "./tracked.ts";

const prefix = `cortex:event:${collector} `;
// A twentieth of what browsers give an origin. The rest is the page's.
const maxCharacters = 256 * 1024;
// The edge recognises a repeat for 35 days.
const maxAgeMs = 30 * 24 * 60 * 60 * 1000;

// Keys sort by age.
const keyOf = ([, event]: Tracked) => prefix + event.occurred_at + event.client_event_id;

/** Stores as many of the events as fit. */
export function saveToBacklog(events: Tracked[]): void {
  let room = trim();
  for (const tracked of events) {
    const key = keyOf(tracked);
    // Measured before redacting, which is the slow part.
    const size = key.length + JSON.stringify(tracked).length;
    if (size <= room && write(key, JSON.stringify(redacted(tracked)))) room -= size;
  }
}

export function removeFromBacklog(tracked: Tracked): void {
  remove(keyOf(tracked));
}

/** Returns what other pages have left unsent, oldest first. */
export function loadBacklog(): Tracked[] {
  trim();
  return keys(prefix)
    .map(parse)
    .filter((tracked) => tracked) as Tracked[];
}

/** A tab sees another's writes late, so two that write at once can pass the limit together. */
export function watchOtherTabs(): void {
  listen(["storage"], coalesce(trim));
}

/** Removes what is too old and then the newest of what is too much, as any tab would. Returns the room left. */
function trim(): number {
  const oldest = prefix + new Date(Date.now() - maxAgeMs).toJSON();
  let room = maxCharacters;
  for (const key of keys(prefix)) {
    const size = key.length + read(key).length;
    if (key < oldest || size > room) remove(key);
    else room -= size;
  }
  return room;
}

function redacted([sender, event]: Tracked): Tracked {
  const metadata = JSON.parse(JSON.stringify(event.metadata), (key, value: unknown) => {
    const isText = typeof value === "string";
    if (isText && event.metadata.form_evidence && pageTextMember.test(key)) return undefined;
    return isText || (Number.isInteger(value) && holdsContact(String(value))) ? redact(String(value)) : value;
  }) as Metadata;
  const referrer = event.referrer && redactUrl(event.referrer);
  return [sender, { ...event, url: redactUrl(event.url), referrer, metadata }];
}
