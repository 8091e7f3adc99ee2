import type { TFunction } from "i18next";

import { en } from "./en.ts";

type Metadata = Record<string, unknown>;
type Words = TFunction<"events">;

export interface Description {
  /** What says the most. */
  summary: string;
  details: string[];
}

/** What the rule for a type of event makes of its metadata, and the members that it does not know. */
interface Reading {
  summary?: string;
  details?: (string | undefined)[];
  rest: Metadata;
}

/** Puts an event's metadata into words. A page may report anything, so what no rule knows is listed by its name. */
export function describe(
  { type, sourceRef, metadata }: { type: string; sourceRef: string | null; metadata: Metadata | null },
  t: Words,
  language: string,
): Description {
  const { summary = "", details = [], rest } = read(type, metadata ?? {}, t, language);
  const place = sourceRef ? t(placeKind(type), { name: sourceRef }) : undefined;
  const others = Object.entries(rest).flatMap(([key, value]) => {
    if (key === "form_fields") return describeShape(value as FormShape, t);
    const words = inWords(value, t);
    return words ? `${labelOf(key)}: ${words}` : [];
  });
  return { summary, details: [place, ...details, ...others].filter((detail) => detail !== undefined) };
}

/** Says what an event's `sourceRef` names. */
function placeKind(type: string): "form" | "channel" | "place" {
  if (type.startsWith("form_")) return "form";
  return type === "channel_contact" ? "channel" : "place";
}

function read(type: string, metadata: Metadata, t: Words, language: string): Reading {
  switch (type) {
    case "page_view": {
      const { title, ...rest } = metadata;
      return { summary: inWords(title, t), rest };
    }
    case "click":
    case "doc_read": {
      const { text, href, ...rest } = metadata;
      const details = href ? [t("link", { address: inWords(href, t) })] : [];
      return { summary: inWords(text, t), details, rest };
    }
    case "video_progress": {
      const { percent, src, ...rest } = metadata;
      const summary = percent ? t("watched", { percent: inWords(percent, t) }) : "";
      return { summary, details: src ? [inWords(src, t)] : [], rest };
    }
    case "form_error": {
      const { error_code: code, ...rest } = metadata;
      return isKeyOf(en.errors, code) ? { summary: t(`errors.${code}`), rest } : { rest: metadata };
    }
    case "crm_stage_change":
      return readStageChange(metadata, t);
    case "purchase":
    case "purchase_browser":
    case "refund":
    case "enrolment_recorded":
    case "enrolment_cancelled":
      return readSale(metadata, t, language);
    default:
      return { rest: metadata };
  }
}

/** Cortex writes this metadata itself. */
function readStageChange(metadata: Metadata, t: Words): Reading {
  const { lane, stage, previous_lane, previous_stage, card, system } = metadata as Partial<Record<string, string>>;
  // A CRM that is mapped at all has codes for its stages, which tell an operator nothing.
  const previous = previous_lane ?? (lane ? undefined : previous_stage);
  const details = [
    previous ? t("stage.previous", { stage: previous }) : undefined,
    !previous && previous_stage ? t("stage.previousUnmapped") : undefined,
    card ? t("stage.card", { card, system }) : undefined,
    lane ? undefined : t("stage.unmapped"),
  ];
  return { summary: lane ?? stage, details, rest: {} };
}

function readSale(metadata: Metadata, t: Words, language: string): Reading {
  const { cents, value, currency, product, system, order_id: order, ...others } = metadata;
  const { source, ...rest } = others;
  const amount = typeof cents === "number" ? cents / 100 : value;
  const summary = [money(amount, currency ?? "BRL", t, language), inWords(product, t), inWords(system, t)];
  const isReport = isKeyOf(en.sources, source);
  return {
    summary: summary.filter(Boolean).join(" · "),
    details: [order ? t("order", { id: inWords(order, t) }) : undefined, isReport ? t(`sources.${source}`) : undefined],
    rest: isReport ? rest : others,
  };
}

/** What is not an amount in a currency stays as it came. */
function money(amount: unknown, currency: unknown, t: Words, language: string): string {
  if (!amount) return "";
  if (typeof amount !== "number" || typeof currency !== "string" || !/^[a-z]{3}$/i.test(currency)) {
    return `${inWords(amount, t)} ${inWords(currency, t)}`;
  }
  return amount.toLocaleString(language, { style: "currency", currency });
}

/** The edge holds this key to exactly this shape. */
type FormShape = Record<string, { state: "filled" | "empty" | "invalid" }>;

function describeShape(shape: FormShape, t: Words): string[] {
  return (["invalid", "filled", "empty"] as const).flatMap((state) => {
    const fields = Object.keys(shape).filter((field) => shape[field]?.state === state);
    return fields.length ? `${t(`fields.${state}`)}: ${fields.join(", ")}` : [];
  });
}

/** Turns `quiz_score` into "Quiz score". */
function labelOf(key: string): string {
  const spaced = key.replace(/[_-]+/g, " ").trim();
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

function inWords(value: unknown, t: Words): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  if (Array.isArray(value)) return value.map((item) => inWords(item, t)).join(", ");
  if (typeof value !== "object") return JSON.stringify(value);
  const members = Object.entries(value).map(([key, member]) => `${labelOf(key)}: ${inWords(member, t)}`);
  return `(${members.join(", ")})`;
}

function isKeyOf<Table extends object>(table: Table, key: unknown): key is Extract<keyof Table, string> {
  return typeof key === "string" && Object.hasOwn(table, key);
}
