import { isKnown } from "../i18n/setup.ts";
import { en } from "./en.ts";
import { useStrings } from "./strings.ts";

/** Puts into words why a delivery or a check failed. The detail is the other side's own code. */
export function useExplanation(): (reason: string, detail: string | null) => string {
  const t = useStrings();
  return (reason, detail) => {
    const words = isKnown(en.reasons, reason) ? t(`reasons.${reason}`) : reason;
    return detail ? `${words} (${detail})` : words;
  };
}
