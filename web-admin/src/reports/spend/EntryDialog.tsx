import { useDebouncedValue, useSetState } from "@mantine/hooks";
import { useState } from "react";

import { FormDialog } from "../../editing/dialogs.tsx";
import { isValid } from "../period.ts";
import { Effects } from "./Effects.tsx";
import { AccountField, DayFields, Field, type LoadDialogProps, SourceField } from "./fields.tsx";
import { RecordSpend, type Scope } from "./queries.ts";
import { useStrings } from "./strings.ts";

/** As the server reads an account: Meta's act_1234567890, Google's 123-456-7890, or else a name. */
function accountOf(typed: string) {
  return /^(act_)?\d[\d-]{5,}$/.test(typed.trim()) ? { accountId: typed.replace(/\D/g, "") } : { accountName: typed };
}

export function EntryDialog({ known, onSent }: LoadDialogProps) {
  const t = useStrings();
  const [input, setInput] = useSetState({ source: "", account: "", campaign: "", from: "", to: "", amount: "" });
  const [settled] = useDebouncedValue(input, 300);
  const [formerly, setFormerly] = useState<Scope[]>([]);
  function change(changed: Partial<typeof input>) {
    setInput(changed);
    if (changed.amount === undefined) setFormerly([]);
  }
  const bind = (key: keyof typeof input) => ({
    value: input[key],
    onChange: (value: string) => {
      change({ [key]: value });
    },
  });
  // A campaign that has spend is offered only by its platform's name, under which an entry replaces that spend.
  const withoutSpend = known.trafficCampaigns.filter(
    (name) => !known.campaigns.some(({ matchedTo }) => matchedTo?.toLowerCase() === name.toLowerCase()),
  );

  return (
    <FormDialog
      title={t("enter")}
      send={async (client) => {
        const answer = await client.mutation(RecordSpend, { input: { ...input, formerly } });
        if (answer.data) onSent(answer.data.recordSpend);
        return answer;
      }}
    >
      <SourceField known={known} {...bind("source")} />
      <Field
        label={t("campaign")}
        description={t("campaignWhy")}
        suggestions={[...known.campaigns.map(({ campaignName }) => campaignName), ...withoutSpend]}
        {...bind("campaign")}
      />
      <DayFields from={input.from} to={input.to} onChange={change} />
      <Field label={t("amount")} description={t("amountWhy")} required inputMode="decimal" {...bind("amount")} />
      <AccountField known={known} {...bind("account")} />
      {settled.source && isValid(settled) && (
        <Effects
          load={{
            source: settled.source,
            from: settled.from,
            to: settled.to,
            scopes: [{ ...accountOf(settled.account), campaignName: settled.campaign }],
          }}
          formerly={formerly}
          onChange={setFormerly}
        />
      )}
    </FormDialog>
  );
}
