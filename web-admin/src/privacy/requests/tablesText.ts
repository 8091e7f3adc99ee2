const newLine = (depth: number) => "\n" + "  ".repeat(depth);

const indented = (value: unknown, depth: number) => JSON.stringify(value, null, 2).replaceAll("\n", newLine(depth));

/** Joins the JSON of some members into that of an object, indented for its depth in the file. */
export function objectText(members: (readonly [string, BlobPart[]])[], depth: number): BlobPart[] {
  const lines = members.flatMap(([name, value], i) => [
    `${i > 0 ? "," : ""}${newLine(depth + 1)}${JSON.stringify(name)}: `,
    ...value,
  ]);
  return ["{", ...lines, newLine(depth), "}"];
}

/**
 * One service's tables as JSON, gathered a part at a time. Rows are kept in blobs, which the browser can move to
 * disk, so a long file never has to fit in the page's memory.
 */
export class TablesText {
  private readonly lists = new Map<string, Blob[]>();
  /** Members that are not lists of rows. Each comes whole, in one part. */
  private readonly others = new Map<string, unknown>();

  private readonly depth: number;

  constructor(depth: number) {
    this.depth = depth;
  }

  add(tables: Record<string, unknown>) {
    for (const [name, rows] of Object.entries(tables)) {
      if (!Array.isArray(rows)) {
        this.others.set(name, rows);
        continue;
      }
      const blobs = this.lists.get(name) ?? [];
      this.lists.set(name, blobs);
      if (rows.length === 0) continue;
      const text = rows.map((row) => newLine(this.depth + 2) + indented(row, this.depth + 2)).join(",");
      blobs.push(new Blob([blobs.length > 0 ? "," : "", text]));
    }
  }

  parts(): BlobPart[] {
    const members: [string, BlobPart[]][] = [];
    for (const [name, blobs] of this.lists) {
      members.push([name, blobs.length > 0 ? ["[", ...blobs, newLine(this.depth + 1), "]"] : ["[]"]]);
    }
    for (const [name, value] of this.others) members.push([name, [indented(value, this.depth + 1)]]);
    members.sort(([a], [b]) => (a < b ? -1 : 1));
    return objectText(members, this.depth);
  }
}
