import { Radio, Stack } from "@mantine/core";
import { useState } from "react";
import { useClient } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { type PairValues, sides } from "../attributes.ts";
import { CommandFields } from "../command/command.ts";
import { CommandDialog } from "../command/CommandDialog.tsx";
import { CompareButton } from "../CompareButton.tsx";
import type { Candidate } from "../queries.ts";
import { useStrings } from "../strings.ts";
import { Settlement } from "./Settlement.tsx";

const ResolveMutation = graphql(
  `
    mutation ResolveMergeCandidate($id: ID!, $decision: Decision!, $reason: String!, $wrong: [ID!], $key: String!) {
      command: resolveMergeCandidate(
        id: $id
        decision: $decision
        reason: $reason
        wrongAttributeIds: $wrong
        idempotencyKey: $key
      ) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

interface Props {
  action: "approve" | "reject";
  candidate: Candidate;
  pair: PairValues;
  close: () => void;
  refresh: () => void;
}

export function DecisionDialog({ action, candidate, pair, close, refresh }: Props) {
  const t = useStrings();
  const client = useClient();
  // The attribute that was called wrong, by veto.
  const [wrong, setWrong] = useState<Record<string, string>>({});
  const vetoes = action === "approve" ? candidate.vetoes : [];
  const revealed = pair.values ? [...pair.values.a, ...pair.values.b] : [];

  const choices = vetoes.map((veto) => {
    const key = veto.a + veto.b;
    return (
      <Radio.Group
        key={key}
        label={t("approve.whichWrong", { kind: t(`kinds.${veto.kind}`) })}
        value={wrong[key] ?? null}
        onChange={(id) => {
          setWrong({ ...wrong, [key]: id });
        }}
      >
        <Stack gap="xs" mt="xs">
          {sides.map((side) => (
            <Radio
              key={side}
              required
              value={veto[side]}
              description={candidate[side].displayName}
              label={[t(`compare.${side}`), revealed.find(({ id }) => id === veto[side])?.value]
                .filter(Boolean)
                .join(": ")}
            />
          ))}
        </Stack>
      </Radio.Group>
    );
  });

  return (
    <CommandDialog
      title={t(`${action}.title`)}
      why={t(`${action}.why`)}
      confirm={t(`${action}.confirm`)}
      done={t(`${action}.done`)}
      fields={() =>
        vetoes.length > 0 && (
          <>
            {choices}
            <CompareButton pair={pair} />
          </>
        )
      }
      whenStale={<Settlement id={candidate.id} />}
      send={(reason, key) =>
        client.mutation(ResolveMutation, {
          id: candidate.id,
          decision: action === "approve" ? "APPROVED" : "REJECTED",
          reason,
          key,
          wrong: [...new Set(Object.values(wrong))],
        })
      }
      {...{ close, refresh }}
    />
  );
}
