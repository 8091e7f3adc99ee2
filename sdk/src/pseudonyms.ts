import { consent } from "./consent.ts";
import { safely } from "./report.ts";

/** By tool. They stay in memory, so a later page has none until the edge sees its consent. */
export type Pseudonyms = Partial<Record<string, string>>;

let known: Pseudonyms = {};
const listeners: (() => void)[] = [];

/** Calls back once for each pseudonym that the edge gives the tool, and only while analytics consent is granted. */
export function onPseudonym(tool: string, callback: (pseudonym: string) => void): void {
  let notified: string | undefined;
  const notify = () => {
    const pseudonym = known[tool];
    if (pseudonym && pseudonym !== notified && consent().analytics === "granted") {
      notified = pseudonym;
      callback(pseudonym);
    }
  };
  listeners.push(notify);
  safely(notify);
}

export function addPseudonyms(pseudonyms?: Pseudonyms): void {
  known = { ...known, ...pseudonyms };
  listeners.forEach(safely);
}
