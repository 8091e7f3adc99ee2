import { useMemo } from "react";
import { useTranslation } from "react-i18next";

import { addStrings } from "../i18n/setup.ts";
import { en } from "./en.ts";
import { ptBR } from "./pt-BR.ts";

declare module "../i18n/setup.ts" {
  interface Namespaces {
    reports: typeof en;
  }
}

addStrings("reports", en, ptBR);

export function useStrings() {
  return useTranslation("reports").t;
}

/** Writes figures in the operator's language. One that does not apply is a dash. */
export function useFigures() {
  const { language } = useTranslation().i18n;
  return useMemo(() => {
    const counts = new Intl.NumberFormat(language);
    const rates = new Intl.NumberFormat(language, { style: "percent", maximumFractionDigits: 1 });
    const changes = new Intl.NumberFormat(language, { style: "percent", signDisplay: "exceptZero" });
    const ticks = new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 });
    const days = new Intl.DateTimeFormat(language, { day: "numeric", month: "short", timeZone: "UTC" });
    const periods = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeZone: "UTC" });
    return {
      change: (share: number) => changes.format(share),
      tick: (value: number) => ticks.format(value),
      shortDay: (day: string) => days.format(new Date(day)),
      period: (from: string, to: string) => periods.formatRange(new Date(from), new Date(to)),
      count: (count: number | null) => (count === null ? "–" : counts.format(count)),
      rate: (part: number, whole: number) => (whole === 0 ? "–" : rates.format(part / whole)),
    };
  }, [language]);
}
