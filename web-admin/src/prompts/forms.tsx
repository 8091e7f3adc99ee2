import { Button, Group, NativeSelect, Stack, Textarea, type TextareaProps, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type SubmitEvent, useState } from "react";
import { useMutation } from "urql";

import { FormDialog } from "../editing/dialogs.tsx";
import { Refused } from "../editing/Refused.tsx";
import { Card } from "../ui/Card.tsx";
import { DraftPrompt, kinds, type Prompt } from "./queries.ts";
import { useStrings } from "./strings.ts";

/** It has no maxLength, which would silently cut a pasted text. */
function TextField(props: TextareaProps & { value: string }) {
  const t = useStrings();
  const length = t("length", { length: props.value.length, most: 50_000 });
  return (
    <Textarea
      label={t("text")}
      description={length}
      required
      withAsterisk={false}
      rows={12}
      resize="vertical"
      {...props}
    />
  );
}

/** An AI exists from its first draft. */
export function NewAiForm({ onSaved }: { onSaved: (draftId: string) => void }) {
  const t = useStrings();
  const [ai, setAi] = useInputState("");
  const [kind, setKind] = useState<Prompt["kind"]>(kinds[0]);
  const [text, setText] = useInputState("");
  return (
    <FormDialog
      title={t("create")}
      action={t("editor.send")}
      size="lg"
      send={async (client) => {
        const answer = await client.mutation(DraftPrompt, { ai, kind, version: 0, text });
        if (answer.data) onSaved(answer.data.draftPrompt.id);
        return answer;
      }}
    >
      <TextInput
        label={t("editing:name")}
        description={t("nameWhy")}
        required
        withAsterisk={false}
        autoComplete="off"
        data-autofocus
        value={ai}
        onChange={setAi}
      />
      <NativeSelect
        label={t("kind")}
        data={kinds.map((value) => ({ value, label: t(`kinds.${value}`) }))}
        value={kind}
        onChange={({ target }) => {
          setKind(target.value as Prompt["kind"]);
        }}
      />
      <TextField value={text} onChange={setText} />
    </FormDialog>
  );
}

interface EditorProps {
  prompt: Prompt;
  initial: string;
  reload: () => void;
  close: () => void;
}

/** It is no dialog, so that the text outlives a reload and can be compared with what was published meanwhile. */
export function Editor({ prompt: { ai, kind, version }, initial, reload, close }: EditorProps) {
  const t = useStrings();
  const [text, setText] = useInputState(initial);
  const [seen, setSeen] = useState<number | undefined>(version);
  const [{ error, fetching, operation }, save] = useMutation(DraftPrompt);
  const basis = seen ?? version;

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const answer = await save({ ai, kind, version: basis, text });
    if (answer.error) return;
    close();
    reload();
  }

  return (
    <Card title={t("editor.title")} why={t("editor.why")}>
      <Stack component="form" onSubmit={(event) => void submit(event)}>
        <TextField autoFocus value={text} onChange={setText} />
        <Refused
          error={operation?.variables.version === basis ? error : undefined}
          reload={() => {
            setSeen(undefined);
            reload();
          }}
        />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={close}>
            {t("editing:cancel")}
          </Button>
          <Button type="submit" loading={fetching}>
            {t("editor.send")}
          </Button>
        </Group>
      </Stack>
    </Card>
  );
}
