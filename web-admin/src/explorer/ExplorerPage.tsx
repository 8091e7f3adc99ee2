import { Alert, Button, Menu, Paper, Stack, Text, Title } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { IconChevronDown, IconPlayerPlay } from "@tabler/icons-react";
import { useId, useState } from "react";

import { guarded } from "../session/guarded.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { examples } from "./examples.ts";
import classes from "./explorer.module.css";
import { type Outcome, run } from "./run.ts";
import { SchemaDocs } from "./SchemaDocs.tsx";
import { useStrings } from "./strings.ts";

export const ExplorerPage = guarded(Explorer, "platform.explorer.use");

/** A query or its answer may hold personal data, so both live only in this component's state. */
function Explorer() {
  const t = useStrings();
  const [draft, setDraft] = useState(examples.viewer);
  const [outcome, setOutcome] = useState<Outcome>();
  const [running, setRunning] = useState(false);

  async function submit() {
    if (running) return;
    setRunning(true);
    setOutcome(await run(draft.query, draft.variables));
    setRunning(false);
  }

  // A key that is held down must not repeat a mutation.
  useHotkeys(
    [
      [
        "mod+Enter",
        ({ repeat }) => {
          if (!repeat) void submit();
        },
      ],
    ],
    [],
  );

  return (
    <Stack>
      <PageHeader
        tabTitle={t("title")}
        title={t("title")}
        subtitle={t("subtitle")}
        actions={
          <>
            <Menu position="bottom-end" shadow="md">
              <Menu.Target>
                <Button variant="default" rightSection={<IconChevronDown size={16} aria-hidden />}>
                  {t("examples.title")}
                </Button>
              </Menu.Target>
              <Menu.Dropdown>
                {(Object.keys(examples) as (keyof typeof examples)[]).map((name) => (
                  <Menu.Item
                    key={name}
                    onClick={() => {
                      setDraft(examples[name]);
                      setOutcome(undefined);
                    }}
                  >
                    {t(`examples.${name}`)}
                  </Menu.Item>
                ))}
              </Menu.Dropdown>
            </Menu>
            <Button
              leftSection={<IconPlayerPlay size={16} aria-hidden />}
              loading={running}
              onClick={() => void submit()}
            >
              {t("run")}
            </Button>
          </>
        }
      />
      <div className={classes.panes}>
        <Paper className={classes.pane}>
          <Editor
            fill
            label={t("query")}
            value={draft.query}
            onChange={(query) => {
              setDraft({ ...draft, query });
            }}
          />
          <Editor
            label={t("variables")}
            value={draft.variables}
            onChange={(variables) => {
              setDraft({ ...draft, variables });
            }}
          />
        </Paper>
        <Result outcome={outcome} running={running} />
        <SchemaDocs />
      </div>
    </Stack>
  );
}

interface EditorProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  fill?: boolean;
}

function Editor({ label, value, onChange, fill }: EditorProps) {
  const id = useId();
  return (
    <>
      <label htmlFor={id} className={classes.bar}>
        {label}
      </label>
      <textarea
        id={id}
        className={[classes.text, fill && classes.fill].filter(Boolean).join(" ")}
        rows={fill ? 12 : 4}
        // Otherwise the browser may keep the text, or send it to a spelling service.
        autoComplete="off"
        spellCheck={false}
        autoCapitalize="none"
        value={value}
        onChange={(event) => {
          onChange(event.target.value);
        }}
      />
    </>
  );
}

function Result({ outcome, running }: { outcome: Outcome | undefined; running: boolean }) {
  const t = useStrings();
  const answer = outcome && "body" in outcome ? outcome : undefined;
  return (
    <Paper component="section" className={classes.pane} aria-label={t("result")} aria-busy={running}>
      <div className={classes.bar}>
        <Title order={2} fz="sm">
          {t("result")}
        </Title>
        <Text role="status" size="xs" c="dimmed">
          {answer && t("timing", { status: answer.status, milliseconds: answer.milliseconds })}
        </Text>
      </div>
      {!outcome && (
        <Text size="sm" c="dimmed" ta="center" p="xl" my="auto">
          {t("shortcut")}
        </Text>
      )}
      {outcome && "failure" in outcome && (
        <Alert color="red" m="sm">
          {t(`failures.${outcome.failure}`)}
        </Alert>
      )}
      {answer && (
        <pre className={[classes.text, classes.fill].join(" ")} tabIndex={0}>
          {answer.body}
        </pre>
      )}
    </Paper>
  );
}
