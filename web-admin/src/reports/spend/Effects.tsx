import { Alert, Checkbox, Stack, Text } from "@mantine/core";
import { useQuery } from "urql";

import { useFigures } from "../../i18n/figures.ts";
import { type PlannedLoad, RenamedQuery, ReplacedQuery, type Scope } from "./queries.ts";
import { useStrings } from "./strings.ts";

interface EffectsProps {
  load: PlannedLoad;
  /** The names under which the operator says that the same spend was loaded before. */
  formerly: Scope[];
  onChange: (formerly: Scope[]) => void;
}

/** Says, before a load is sent, what it would replace and what it would be added to. */
export function Effects({ load, formerly, onChange }: EffectsProps) {
  return (
    <>
      <FormerNames load={load} formerly={formerly} onChange={onChange} />
      <Replaces {...load} scopes={[...load.scopes, ...formerly]} />
    </>
  );
}

function FormerNames({ load, formerly, onChange }: EffectsProps) {
  const t = useStrings();
  const { money } = useFigures();
  const [{ data }] = useQuery({ query: RenamedQuery, variables: load });
  if (!data?.possiblyRenamedSpend.length) return null;
  const options = data.possiblyRenamedSpend.map(({ accountId, accountName, campaignId, campaignName, amount }) => {
    const scope = { accountId, accountName, campaignId, campaignName };
    const name = [accountName ?? accountId, campaignName ?? campaignId].filter(Boolean).join(" · ");
    return { scope, value: JSON.stringify(scope), label: `${name}: ${money(amount)}` };
  });
  return (
    <Checkbox.Group
      label={t("renamed")}
      description={t("renamedWhy")}
      value={formerly.map((scope) => JSON.stringify(scope))}
      onChange={(ticked) => {
        onChange(options.filter(({ value }) => ticked.includes(value)).map(({ scope }) => scope));
      }}
    >
      <Stack gap="xs" mt="xs" p={4} mah={160} style={{ overflowY: "auto" }}>
        {options.map(({ value, label }) => (
          <Checkbox key={value} value={value} label={label} />
        ))}
      </Stack>
    </Checkbox.Group>
  );
}

function Replaces(variables: PlannedLoad) {
  const t = useStrings();
  const { money } = useFigures();
  const [{ data }] = useQuery({ query: ReplacedQuery, variables });
  if (!data) return null;
  if (data.replacedSpend.length === 0) {
    return (
      <Text size="sm" c="dimmed">
        {t("replacesNothing")}
      </Text>
    );
  }
  return (
    <Alert color="orange" role="status" py="xs">
      {t("replaces")}
      {data.replacedSpend.map(({ accountId, accountName, amount }) => (
        <div key={`${accountId} ${accountName}`}>
          {accountName ?? accountId ?? t("noAccount")}: <strong>{money(amount)}</strong>
        </div>
      ))}
    </Alert>
  );
}
