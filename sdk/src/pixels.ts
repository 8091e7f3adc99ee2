// What the SDK shares with the page's own tags, so that the server's events meet theirs.

import { consent } from "./consent.ts";
import { recordChange } from "./page.ts";

/** Returns the cookies of Meta's pixel with consent to ads, and those of Google's tag with consent to analytics. */
export function tagCookies(): string[] | undefined {
  return document.cookie
    .match(/\b_(fbp|ga(_\w+)?)=[^;]+/g)
    ?.filter((cookie) => consent()[cookie.startsWith("_ga") ? "analytics" : "ads"] === "granted");
}

/** Gives the page the id that Meta is sent for a form, once. It cannot wait for the edge: the page may be leaving. */
export function announceEventId(eventId: string): void {
  if (recordChange(document, "submit", eventId)) {
    dispatchEvent(new CustomEvent("cortex:submit", { detail: { eventId } }));
  }
}
