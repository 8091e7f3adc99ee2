import { Alert, Button, Group, Modal, Radio, Stack, Text } from "@mantine/core";
import { useDisclosure, useHotkeys } from "@mantine/hooks";
import { IconEye, IconShieldCheck } from "@tabler/icons-react";
import { type SubmitEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { type OperationResult, useClient } from "urql";

import { problemOf } from "../../graph/errors.ts";
import type { ResultOf } from "../../graph/graphql.ts";
import type { Attribute } from "../../merges/attributes.ts";
import { CorrectAttributeDialog } from "../../merges/person/CorrectAttributeDialog.tsx";
import { RemoveAttributeDialog } from "../../merges/person/RemoveAttributeDialog.tsx";
import { Key } from "../../merges/queue/keys.tsx";
import { useStrings } from "../../merges/strings.ts";
import { useCan } from "../../session/viewer.ts";
import { Details } from "./Details.tsx";
import { type Purpose, purposes, RevealQuery } from "./query.ts";

interface Props {
  /** A person's id or a lead's. */
  subject: string;
  disabled?: boolean;
  /** A key that presses it. */
  shortcut?: string;
  /** Called once a value may have been corrected or removed. */
  refresh: () => void;
}

/** What can be done about a wrong value. */
const editDialogs = { correct: CorrectAttributeDialog, remove: RemoveAttributeDialog };

interface Edit {
  action: keyof typeof editDialogs;
  attributes: Attribute[];
}

/** The only way to a person's contacts and documents. Each opening asks for a purpose, and reads them again. */
export function RevealButton({ subject, disabled, shortcut, refresh }: Props) {
  const { t } = useTranslation();
  const [opened, { open, close }] = useDisclosure();
  const [edit, setEdit] = useState<Edit>();
  const allowed = useCan("leads.contacts.reveal");
  useHotkeys(shortcut && allowed && !edit ? [[shortcut, open]] : []);
  if (!allowed) return null;
  const EditDialog = edit && editDialogs[edit.action];

  return (
    <>
      <Button
        leftSection={<IconEye size={16} aria-hidden />}
        rightSection={shortcut && <Key name={shortcut} />}
        aria-keyshortcuts={shortcut}
        disabled={disabled}
        onClick={open}
      >
        {t("reveal.open")}
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title={t("reveal.open")}
        size="34rem"
        withCloseButton={false}
        transitionProps={{ exitDuration: 0 }} // Its content is gone at once, and another dialog may follow.
      >
        {opened && <Reveal subject={subject} close={close} edit={setEdit} />}
      </Modal>
      {EditDialog && (
        <EditDialog
          attributes={edit.attributes}
          refresh={refresh}
          close={() => {
            setEdit(undefined);
          }}
        />
      )}
    </>
  );
}

interface RevealProps {
  subject: string;
  close: () => void;
  edit: (edit: Edit) => void;
}

/** Holds what was revealed in its own state, so that closing the dialog drops it. */
function Reveal({ subject, close, edit }: RevealProps) {
  const { t } = useTranslation();
  const words = useStrings();
  const client = useClient();
  const allowed = { correct: useCan("leads.attributes.correct"), remove: useCan("leads.attributes.remove") };
  const actions = (["correct", "remove"] as const).filter((action) => allowed[action]);
  const [purpose, setPurpose] = useState<Purpose | null>(null);
  const [sending, setSending] = useState(false);
  const [answer, setAnswer] = useState<OperationResult<ResultOf<typeof RevealQuery>>>();

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!purpose) return;
    setSending(true);
    setAnswer(await client.query(RevealQuery, { ref: subject, purpose, edits: actions.length > 0 }));
    setSending(false);
  }

  const details = answer?.data?.revealPerson;
  if (details && purpose) {
    const { attributes = [] } = details;
    return (
      <Stack>
        <Details details={details} />
        <LogNote text={t("reveal.logged", { purpose: t(`reveal.purposes.${purpose}`) })} />
        <Group gap="xs">
          {attributes.length > 0 &&
            actions.map((action) => (
              <Button
                key={action}
                variant="default"
                onClick={() => {
                  close();
                  edit({ action, attributes });
                }}
              >
                {words(`${action}.title`)}
              </Button>
            ))}
          <Button variant="default" ml="auto" autoFocus onClick={close}>
            {t("reveal.close")}
          </Button>
        </Group>
      </Stack>
    );
  }

  return (
    <Stack component="form" onSubmit={(event) => void submit(event)}>
      <Radio.Group label={t("reveal.purpose")} value={purpose} onChange={setPurpose} readOnly={sending}>
        <Stack gap="sm" mt="sm">
          {purposes.map((value) => (
            <Radio key={value} value={value} label={t(`reveal.purposes.${value}`)} />
          ))}
        </Stack>
      </Radio.Group>
      <LogNote text={t("reveal.willLog")} />
      {answer && !sending && (
        <Alert color="red">{t(answer.error ? `problems.${problemOf(answer.error)}` : "reveal.nobody")}</Alert>
      )}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={close}>
          {t("reveal.cancel")}
        </Button>
        <Button type="submit" disabled={!purpose} loading={sending}>
          {t("reveal.confirm")}
        </Button>
      </Group>
    </Stack>
  );
}

function LogNote({ text }: { text: string }) {
  return (
    <Alert role="note" p="sm" icon={<IconShieldCheck aria-hidden />}>
      <Text inherit>{text}</Text>
    </Alert>
  );
}
