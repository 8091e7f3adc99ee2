import { Button, Checkbox, Modal, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconArrowsJoin } from "@tabler/icons-react";
import { useState } from "react";
import { useClient } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { type NamedPerson, shortId } from "../../leads/naming.ts";
import { PersonName } from "../../leads/PersonName.tsx";
import { PersonSearch } from "../../leads/search/PersonSearch.tsx";
import { useCan } from "../../session/viewer.ts";
import { Fact, Facts } from "../../ui/Facts.tsx";
import { sides, usePairValues } from "../attributes.ts";
import { CommandFields } from "../command/command.ts";
import { CommandDialog } from "../command/CommandDialog.tsx";
import { CompareButton } from "../CompareButton.tsx";
import { useStrings } from "../strings.ts";

const MergeMutation = graphql(
  `
    mutation MergePeople($a: ID!, $b: ID!, $reason: String!, $key: String!, $wrong: [ID!]) {
      command: mergePeople(a: $a, b: $b, reason: $reason, idempotencyKey: $key, wrongAttributeIds: $wrong) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

/** People have many of these, so they never contradict each other. */
const neverVeto = ["NAME", "EMAIL", "PHONE"];

/** Merges a person with one whom the operator finds, whether or not the matcher suspects them. */
export function MergeWithButton({ person, refresh }: { person: NamedPerson; refresh: () => void }) {
  const t = useStrings();
  const [searching, search] = useDisclosure();
  const [other, setOther] = useState<NamedPerson>();
  if (!useCan("leads.merges.decide")) return null;

  return (
    <>
      <Button variant="default" leftSection={<IconArrowsJoin size={16} aria-hidden />} onClick={search.open}>
        {t("manual.open")}
      </Button>
      {searching && (
        <Modal
          opened
          onClose={search.close}
          size="lg"
          title={t("manual.title")}
          closeButtonProps={{ "aria-label": t("command.close") }}
        >
          <PersonSearch
            purpose="MERGE_REVIEW"
            except={person.id}
            choose={(found) => {
              search.close();
              setOther(found);
            }}
          />
        </Modal>
      )}
      {other && (
        <MergeDialog
          people={{ a: person, b: other }}
          refresh={refresh}
          close={() => {
            setOther(undefined);
          }}
        />
      )}
    </>
  );
}

interface DialogProps {
  people: Record<"a" | "b", NamedPerson>;
  close: () => void;
  refresh: () => void;
}

function MergeDialog({ people, close, refresh }: DialogProps) {
  const t = useStrings();
  const client = useClient();
  const pair = usePairValues(people.a.id, people.b.id);
  const [wrong, setWrong] = useState<string[]>([]);

  const choices = pair.values && (
    <Checkbox.Group label={t("approve.wrongValues")} value={wrong} onChange={setWrong}>
      <Stack gap="xs" mt="xs">
        {sides.flatMap((side) =>
          pair.values?.[side]
            .filter(({ kind }) => !neverVeto.includes(kind))
            .map(({ id, kind, value }) => (
              <Checkbox
                key={id}
                value={id}
                label={`${t(`kinds.${kind}`)}: ${value}`}
                description={t(`compare.${side}`)}
              />
            )),
        )}
      </Stack>
    </Checkbox.Group>
  );

  return (
    <CommandDialog
      title={t("approve.title")}
      why={t("approve.why")}
      confirm={t("approve.confirm")}
      done={t("approve.done")}
      fields={(vetoed) => (
        <>
          <Facts>
            {sides.map((side) => (
              <Fact key={side} label={t(`compare.${side}`)}>
                <PersonName person={people[side]} incomplete={false} /> · {shortId(people[side].id)}
              </Fact>
            ))}
          </Facts>
          {vetoed && (choices ?? <CompareButton pair={pair} />)}
        </>
      )}
      send={(reason, key) => client.mutation(MergeMutation, { a: people.a.id, b: people.b.id, reason, key, wrong })}
      {...{ close, refresh }}
    />
  );
}
