import { SimpleGrid, Stack, Text, UnstyledButton } from "@mantine/core";
import { useState } from "react";

import { Dialog } from "../../editing/dialogs.tsx";
import { useCan } from "../../session/viewer.ts";
import classes from "../connectors.module.css";
import { useStrings } from "../strings.ts";
import { ConnectorForm } from "./ConnectorForm.tsx";
import { destinations, type Kind, sources } from "./kinds.ts";
import type { Form } from "./queries.ts";

/** Asks for the kind, and then for what that kind must be told. */
export function AddConnector({ forms }: { forms: Form[] }) {
  const t = useStrings();
  const reveals = useCan("leads.contacts.reveal");
  const lists = useCan("leads.list.read");
  const [chosen, choose] = useState<Kind>();
  const form = forms.find(({ kind }) => kind === chosen);
  if (form) return <ConnectorForm form={form} />;

  return (
    <Dialog title={t("list.add")} size="lg">
      <Stack>
        <Choices title={t("form.in")} kinds={sources} choose={choose} />
        {reveals && lists ? (
          <Choices title={t("form.out")} kinds={destinations} choose={choose} />
        ) : (
          <Text size="sm" c="dimmed">
            {t("form.outForbidden")}
          </Text>
        )}
      </Stack>
    </Dialog>
  );
}

function Choices({ title, kinds, choose }: { title: string; kinds: Kind[]; choose: (kind: Kind) => void }) {
  const t = useStrings();
  return (
    <div role="group" aria-label={title}>
      <Text size="xs" fw={600} c="dimmed" mb={6}>
        {title}
      </Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
        {kinds.map((kind) => (
          <UnstyledButton
            key={kind}
            className={classes.kind}
            onClick={() => {
              choose(kind);
            }}
          >
            <Text span display="block" size="sm" fw={600}>
              {t(`kinds.${kind}.name`)}
            </Text>
            <Text span display="block" size="xs" c="dimmed">
              {t(`kinds.${kind}.why`)}
            </Text>
          </UnstyledButton>
        ))}
      </SimpleGrid>
    </div>
  );
}
