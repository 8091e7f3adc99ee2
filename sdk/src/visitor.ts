import { loadValue, saveValue } from "./storage.ts";

const storageKey = "cortex:visitor";

/** Returns a random UUID. Pages served over plain HTTP have no crypto.randomUUID. */
export function uuid(): string {
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
    (Number(crypto.getRandomValues(new Uint8Array(1))) % 16).toString(16),
  );
}

/** Names this browser to a collector whose cookie cannot reach it. It says nothing about the device. */
export function visitorKey(): string {
  const known = loadValue(storageKey);
  return typeof known === "string" && /^[\w-]{16,64}$/.test(known) ? known : saveValue(storageKey, uuid());
}
