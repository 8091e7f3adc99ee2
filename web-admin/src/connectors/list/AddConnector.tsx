import { SimpleGrid, Stack, Text, UnstyledButton } from "@mantine/core";
import { useState } from "react";

import { Dialog } from "../../editing/dialogs.tsx";
import { useCan } from "../../session/viewer.ts";
import classes from "../connectors.module.css";
import { useStrings } from "../strings.ts";
import { ConnectorForm } from "./ConnectorForm.tsx";
import { useLocalized } from "./localized.ts";
import type { Form } from "./queries.ts";

/** Asks for the kind, and then for what that kind must be told. */
export function AddConnector({ forms }: { forms: Form[] }) {
  const t = useStrings();
  const reveals = useCan("leads.contacts.reveal");
  const lists = useCan("leads.list.read");
  const [chosen, choose] = useState<Form>();
  if (chosen) return <ConnectorForm form={chosen} />;

  const sources = forms.filter((form) => !form.isDestination);
  const destinations = forms.filter((form) => form.isDestination);
  return (
    <Dialog title={t("list.add")} size="lg">
      <Stack>
        <Choices title={t("form.in")} forms={sources} choose={choose} />
        {reveals && lists ? (
          <Choices title={t("form.out")} forms={destinations} choose={choose} />
        ) : (
          <Text size="sm" c="dimmed">
            {t("form.outForbidden")}
          </Text>
        )}
      </Stack>
    </Dialog>
  );
}

function Choices({ title, forms, choose }: { title: string; forms: Form[]; choose: (form: Form) => void }) {
  const localized = useLocalized();
  return (
    <div role="group" aria-label={title}>
      <Text size="xs" fw={600} c="dimmed" mb={6}>
        {title}
      </Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
        {forms.map((form) => (
          <UnstyledButton
            key={form.kind}
            className={classes.kind}
            onClick={() => {
              choose(form);
            }}
          >
            <Text span display="block" size="sm" fw={600}>
              {form.name}
            </Text>
            <Text span display="block" size="xs" c="dimmed">
              {localized(form.summary)}
            </Text>
          </UnstyledButton>
        ))}
      </SimpleGrid>
    </div>
  );
}
