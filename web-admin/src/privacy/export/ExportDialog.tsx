import { NativeSelect } from "@mantine/core";
import { useState } from "react";
import { useClient } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { FilterSummary } from "../../leads/list/chips/FilterSummary.tsx";
import { isFiltered, toFilter } from "../../leads/list/filter.ts";
import type { Filters } from "../../leads/filterKeys.ts";
import { CommandFields } from "../../merges/command/command.ts";
import { CommandDialog } from "../../merges/command/CommandDialog.tsx";
import { useViewer } from "../../session/viewer.ts";
import { useStrings } from "../strings.ts";
import { Download } from "./Download.tsx";

const ExportMutation = graphql(
  `
    mutation ExportPeople($filter: Filter, $purpose: Purpose!, $reason: String!) {
      command: exportPeople(filter: $filter, purpose: $purpose, reason: $reason) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

const purposes = ["CONTACT", "ENROLLMENT", "BILLING", "SUPPORT", "CRM", "ADVERTISING"] as const;

export default function ExportDialog({ filters, close }: { filters: Filters; close: () => void }) {
  const t = useStrings();
  const client = useClient();
  const filter = toFilter(filters, useViewer().tenant.timeZone);
  const [chosen, setChosen] = useState("");
  // The field is required, so nothing is sent until one is chosen.
  const purpose = chosen as (typeof purposes)[number];

  return (
    <CommandDialog
      title={t(isFiltered(filters) ? "export.filtered" : "export.everybody")}
      why={t("export.why")}
      confirm={t("export.confirm")}
      done={(id) => <Download id={id} />}
      send={(reason) => client.mutation(ExportMutation, { filter, purpose, reason })}
      fields={() => (
        <>
          <FilterSummary filters={filters} filter={filter} />
          <NativeSelect
            data-autofocus
            required
            withAsterisk={false}
            label={t("purpose")}
            description={purpose === "ADVERTISING" && t("export.onlyConsenting")}
            inputWrapperOrder={["label", "input", "description"]}
            data={[
              { value: "", label: t("export.choose") },
              ...purposes.map((value) => ({ value, label: t(`purposes.${value}`) })),
            ]}
            value={chosen}
            onChange={({ target }) => {
              setChosen(target.value);
            }}
          />
        </>
      )}
      close={close}
    />
  );
}
