import { NativeSelect } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "urql";

import { FormDialog } from "../../editing/dialogs.tsx";
import { AliasesQuery, PutAlias } from "../aliases/queries.ts";
import { useStrings } from "./strings.ts";

/** Makes a platform's name for a campaign an alias of one that the links have. */
export function JoinDialog({ spelling, campaigns }: { spelling: string; campaigns: string[] }) {
  const t = useStrings();
  const [name, setName] = useInputState("");
  const [{ data }] = useQuery({ query: AliasesQuery });
  const existing = data?.aliases.find((alias) => alias.of === "CAMPAIGN" && alias.name === name);
  const aliases = [...(existing?.aliases ?? []), spelling];
  return (
    <FormDialog
      title={t("joinNamed", { name: spelling })}
      disabled={!name || !data}
      send={(client) =>
        client.mutation(PutAlias, { id: existing?.id, version: existing?.version, of: "CAMPAIGN", name, aliases })
      }
    >
      <NativeSelect
        label={t("joinTo")}
        description={t("joinWhy")}
        data-autofocus
        value={name}
        onChange={setName}
        data={[{ value: "", label: t("choose") }, ...campaigns]}
      />
    </FormDialog>
  );
}
