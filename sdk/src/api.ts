import { applyChoice, consent, type Choice } from "./consent.ts";
import { track } from "./events.ts";
import { toField } from "./fields.ts";
import { onPseudonym } from "./pseudonyms.ts";
import { safely } from "./report.ts";
import { namesSecret } from "./secrets.ts";
import { clickedIds, deliver, newSubmission, type Receipt } from "./submissions.ts";
import type { Metadata } from "./tracked.ts";

/** A call that works whether or not the script has loaded: a method with its arguments, or a function to run. */
export type Call =
  | ["track", string, Metadata?]
  | ["updateConsent", Choice]
  | ["onPseudonym", string, (pseudonym: string) => void]
  | ["submit", Record<string, unknown>, string?]
  | ((cortex: Cortex) => void);

export type Cortex = typeof cortex;

/** What pages see as window.cortex. */
export const cortex = {
  consent,
  onPseudonym,

  track(type: string, metadata?: Metadata): void {
    safely(() => {
      track(type, metadata);
    });
  },

  updateConsent(choice: Choice): void {
    safely(() => {
      // New consent begins a new session. The edge must hear of a withdrawal even if nothing else happens.
      if (applyChoice(choice)) track("session_start");
    });
  },

  async submit(fields: Record<string, unknown>, sourceRef?: string): Promise<Receipt> {
    const { cortex_ref: ref, ...rest } = fields;
    const answers = Object.entries(rest).map(([name, values]) => toField(name, values, namesSecret(name)));
    return deliver(newSubmission(answers, sourceRef, /[\da-f-]{36}$/.exec(String(ref))?.[0] ?? clickedIds.pop()));
  },

  push(call: Call): void {
    safely(() => {
      if (typeof call === "function") {
        call(cortex);
        return;
      }
      const [name, ...parameters] = call;
      const methods = cortex as Record<typeof name, (...parameters: unknown[]) => Promise<Receipt> | undefined>;
      methods[name](...parameters)?.catch(() => undefined); // the refusal is already on the console
    });
  },
};
