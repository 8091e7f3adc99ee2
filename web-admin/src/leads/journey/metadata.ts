type Metadata = Record<string, unknown>;

const sales = ["purchase", "purchase_browser", "refund", "enrolment_recorded", "enrolment_cancelled"];

/** Takes from an event's metadata what says the most, in words, and returns it with the rest. */
export function summarize(type: string, metadata: Metadata, language: string): { summary: string; rest: Metadata } {
  if (type === "crm_stage_change") {
    const { lane, stage, ...rest } = metadata;
    return { summary: join([lane ?? stage]), rest: lane ? { stage, ...rest } : rest };
  }
  if (!sales.includes(type)) return { summary: "", rest: metadata };

  const { cents, value, currency, product, system, ...rest } = metadata;
  const amount = typeof cents === "number" ? cents / 100 : value;
  return { summary: join([money(amount, currency ?? "BRL", language), product, system]), rest };
}

/** A page may report anything, so what is not an amount in a currency stays as it came. */
function money(amount: unknown, currency: unknown, language: string): string {
  if (!amount) return "";
  if (typeof amount !== "number" || typeof currency !== "string" || !/^[a-z]{3}$/i.test(currency)) {
    return join([amount, currency], " ");
  }
  return amount.toLocaleString(language, { style: "currency", currency });
}

function join(parts: unknown[], separator = " · "): string {
  return parts
    .filter(Boolean)
    .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
    .join(separator);
}
