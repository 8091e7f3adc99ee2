// Consent has two origins, remembered apart: what the page stated with updateConsent, and what the visitor
// told a consent manager. The page's statement wins, part by part.

import { listen } from "./page.ts";
import { readManagers, type State } from "./managers.ts";
import { safely, warn } from "./report.ts";
import { loadValue, saveValue } from "./storage.ts";

export interface Consent {
  analytics: State;
  ads: State;
  source?: string;
}

/** What a page passes to updateConsent. A part that is left out keeps its state. */
export interface Choice {
  analytics?: boolean | State | "pending";
  ads?: boolean | State | "pending";
  source?: string;
}

const statedKey = "cortex:consent";
const managedKey = "cortex:consent:manager";
const parts = ["analytics", "ads"] as const;
const pollMs = 1000;

let statedHere: Choice = {};
const lastRead: Choice = {};
let onManagedChange: (() => void) | undefined;

/** Reads the managers and storage each time, so a choice made a moment ago or in another tab applies at once. */
export function consent(): Consent {
  if (changesConsent(followManagers)) onManagedChange?.();
  return storedConsent();
}

/** Remembers the page's statement, and reports whether it changed either part. */
export function applyChoice(choice: Choice): boolean {
  statedHere = { ...statedHere, ...choice };
  return changesConsent(() => {
    store(statedKey, choice);
  });
}

/**
 * Calls back whenever a manager changes the consent that the page loaded with. It polls,
 * because Consent Mode has no event, and a withdrawal must be noticed though nothing else happens.
 */
export function watchConsent(onChange: () => void): void {
  consent();
  onManagedChange = onChange;
  setInterval(consent, pollMs);
  listen(["pagehide", "pageshow", "visibilitychange"], consent);
}

function followManagers(): void {
  for (const part of parts) {
    const answer = readManagers(part);
    // Only a change counts, or this tab would keep undoing a later choice made in another.
    if (!answer || answer === lastRead[part]) continue;
    lastRead[part] = answer;

    // What an earlier page stated must not outlive the visitor's withdrawal.
    const isNewRefusal = answer === "denied" && load(managedKey)[part] !== "denied";
    if (isNewRefusal && !(part in statedHere)) store(statedKey, { [part]: "absent" });
    store(managedKey, { [part]: answer, source: "manager" });
  }
}

function storedConsent(): Consent {
  const result = load(statedKey);
  const managed = load(managedKey);
  for (const part of parts) {
    if (result[part] === "absent") result[part] = managed[part];
  }
  result.source ??= managed.source;
  return result;
}

/** Runs the update, and reports whether it changed either part. A fault in a manager's code must not cost a form. */
function changesConsent(update: () => void): boolean {
  const before = storedConsent();
  safely(update);
  return parts.some((part) => storedConsent()[part] !== before[part]);
}

function load(key: string): Consent {
  const { analytics, ads, source } = (loadValue(key) ?? {}) as Choice;
  return { analytics: state(analytics), ads: state(ads), source };
}

function store(key: string, { analytics, ads, source }: Choice): void {
  const before = load(key);
  saveValue<Consent>(key, {
    analytics: state(analytics ?? before.analytics),
    ads: state(ads ?? before.ads),
    source: typeof source === "string" ? source : before.source,
  });
}

function state(value: unknown = "absent"): State {
  if (value === true || value === "granted") return "granted";
  if (value === false || value === "denied") return "denied";
  if (value !== "absent" && value !== "pending") warn(`invalid consent: ${String(value)}`);
  return "absent";
}
