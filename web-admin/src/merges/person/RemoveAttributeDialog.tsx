import { Radio, Stack } from "@mantine/core";
import { useState } from "react";
import { useClient } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { type Attribute, useAttributeText } from "../attributes.ts";
import { CommandFields } from "../command/command.ts";
import { CommandDialog } from "../command/CommandDialog.tsx";
import { useStrings } from "../strings.ts";

const RemoveMutation = graphql(
  `
    mutation RemoveAttribute($id: ID!, $reason: String!, $key: String!) {
      command: removeAttribute(id: $id, reason: $reason, idempotencyKey: $key) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

interface Props {
  attributes: Attribute[];
  close: () => void;
  refresh: () => void;
}

export function RemoveAttributeDialog({ attributes, close, refresh }: Props) {
  const t = useStrings();
  const client = useClient();
  const write = useAttributeText();
  const [id, setId] = useState("");
  return (
    <CommandDialog
      title={t("remove.title")}
      why={t("remove.why")}
      confirm={t("remove.confirm")}
      done={t("remove.done")}
      fields={() => (
        <Radio.Group label={t("remove.which")} value={id} onChange={setId}>
          <Stack gap="xs" mt="xs">
            {attributes.map((attribute) => (
              <Radio
                key={attribute.id}
                required
                value={attribute.id}
                label={`${t(`kinds.${attribute.kind}`)}: ${write(attribute)}`}
              />
            ))}
          </Stack>
        </Radio.Group>
      )}
      send={(reason, key) => client.mutation(RemoveMutation, { id, reason, key })}
      {...{ close, refresh }}
    />
  );
}
