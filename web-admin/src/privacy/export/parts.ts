import type { Client, CombinedError } from "urql";

import { graphql } from "../../graph/graphql.ts";

const PartQuery = graphql(`
  query ExportPart($id: ID!, $part: Int!) {
    export(id: $id, part: $part) {
      ready
      refusal
      parts
      rows
      leftOut
      text
    }
  }
`);

export type Outcome =
  { texts: string[]; people: number; leftOut: number } | { refusal: string } | { error: CombinedError };

/** Waits for an export, and reads each part once, in order. It gives nothing once aborted. */
export async function readExport(
  client: Client,
  id: string,
  signal: AbortSignal,
  progress: (share: number) => void,
): Promise<Outcome | undefined> {
  const texts: string[] = [];
  let people = 0;
  let leftOut = 0;
  while (!signal.aborted) {
    const { data, error } = await client.query(PartQuery, { id, part: texts.length });
    const part = data?.export;
    if (error) return { error };
    if (part?.refusal) return { refusal: part.refusal };
    if (!part?.ready) {
      await new Promise((resolve) => setTimeout(resolve, 500));
      continue;
    }
    texts.push(part.text);
    people += part.rows;
    leftOut += part.leftOut;
    if (texts.length >= part.parts) return { texts, people, leftOut };
    progress(texts.length / part.parts);
  }
  return undefined;
}
