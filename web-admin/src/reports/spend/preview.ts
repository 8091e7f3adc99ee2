import { useEffect, useState } from "react";

import { type Answer, upload } from "../../connectors/imports/upload.ts";
import type { Scope } from "./queries.ts";

interface Named {
  id?: string;
  name?: string;
}

/** What the server makes of a file. Only a load has an id. */
export interface Summary {
  id?: string;
  source: string;
  from: string;
  to: string;
  total: string;
  scopes: { account?: Named; campaign?: Named }[];
  campaign_ids?: string[];
  names_accounts: boolean;
  campaigns: number;
  ads: number;
  is_spread: boolean;
  total_rows: number;
}

export const noChoices = { source: "", account: "", from: "", to: "", rate: "", dates: "", replace: "" };

/** What the operator has said about a file. An empty one is the server's to decide. */
export type Choices = typeof noChoices;

function queryOf(choices: Choices): Choices {
  return choices.from && choices.to ? choices : { ...choices, from: "", to: "" };
}

export function loadFile(file: File, choices: Choices, formerly: Scope[]) {
  const scopes = formerly.map(({ accountId, accountName, campaignId, campaignName }) => ({
    account: { id: accountId, name: accountName },
    campaign: { id: campaignId, name: campaignName },
  }));
  const query = { name: file.name, formerly: JSON.stringify(scopes), ...queryOf(choices) };
  return upload<Summary>("/imports/spend", file, query);
}

interface Preview extends Answer<Summary> {
  choices?: Choices;
  /** Every reason for which this file has been refused, so that a question stays on screen once it is answered. */
  asked: string[];
}

/** Reads the file again a moment after each change of the choices. */
export function usePreview(file: File, choices: Choices) {
  const [preview, setPreview] = useState<Preview>({ asked: [] });
  useEffect(() => {
    const request = new AbortController();
    async function read() {
      const answer = await upload<Summary>("/imports/spend/preview", file, queryOf(choices), request.signal);
      if (request.signal.aborted) return;
      setPreview(({ asked }) => ({ ...answer, choices, asked: [...asked, answer.failure?.reason ?? ""] }));
    }
    const timer = setTimeout(() => void read(), choices === noChoices ? 0 : 400);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [file, choices]);
  return { ...preview, isCurrent: preview.choices === choices };
}
