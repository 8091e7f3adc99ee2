type Snapshot = Record<string, unknown>;

export interface Difference {
  field: string;
  removed: string[];
  added: string[];
}

/** These never change, and tell a reader nothing. */
const unshown = new Set(["hash", "user_id"]);

/** Compares two versions of a piece of configuration. A list or a map is compared item by item. */
export function differences(before: Snapshot, after: Snapshot): Difference[] {
  return Object.keys({ ...before, ...after })
    .filter((field) => !unshown.has(field))
    .map((field) => {
      const [was, is] = [itemsOf(field, before[field]), itemsOf(field, after[field])];
      return {
        field,
        removed: was.filter((item) => !is.includes(item)),
        added: is.filter((item) => !was.includes(item)),
      };
    })
    .filter(({ removed, added }) => removed.length + added.length > 0);
}

export function holdsInstant(field: string): boolean {
  return /_(at|until)$/.test(field);
}

/** Records, such as a pipeline's lanes, are numbered, since their order matters. */
function itemOf(item: unknown, index: number): string {
  return item instanceof Object ? `${index + 1}. ${Object.values(item).join(" · ")}` : String(item);
}

function itemsOf(field: string, value: unknown): string[] {
  if (!value) return [];
  // Two versions may write one instant with different precision.
  if (holdsInstant(field) && typeof value === "string") return [new Date(value).toISOString()];
  if (Array.isArray(value)) return value.map(itemOf);
  if (typeof value === "object") return Object.entries(value).map(([key, target]) => `${key} → ${String(target)}`);
  if (value === true) return ["✓"];
  return [typeof value === "string" ? value : JSON.stringify(value)];
}
