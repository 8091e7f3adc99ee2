import { Button, Menu, Paper, Stack, Title } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { IconChevronDown, IconPlayerPlay } from "@tabler/icons-react";
import { useMemo, useState } from "react";

import { guarded } from "../session/guarded.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { useDocsNavigation } from "./docs/navigation.ts";
import { SchemaDocs } from "./docs/SchemaDocs.tsx";
import { CodeEditor } from "./editor/CodeEditor.tsx";
import { queryLanguage, variablesLanguage } from "./editor/languages.ts";
import { examples } from "./examples.ts";
import classes from "./explorer.module.css";
import { operationAt } from "./operations.ts";
import { Result } from "./Result.tsx";
import { type Outcome, run } from "./run.ts";
import { useLiveSchema } from "./schema.ts";
import { useStrings } from "./strings.ts";

export const ExplorerPage = guarded(Explorer, "platform.explorer.use");

/** A query or its answer may hold personal data, so both live only in this component's state. */
function Explorer() {
  const t = useStrings();
  const live = useLiveSchema();
  const docs = useDocsNavigation();
  const [query, setQuery] = useState(examples.viewer.query);
  const [variables, setVariables] = useState(examples.viewer.variables);
  const [cursor, setCursor] = useState(0);
  const [outcome, setOutcome] = useState<Outcome>();
  const [running, setRunning] = useState(false);
  const language = useMemo(() => queryLanguage(live.schema, docs.open), [live.schema, docs.open]);
  const operationName = operationAt(query, cursor);

  async function submit() {
    if (running) return;
    setRunning(true);
    setOutcome(await run(query, variables, operationName));
    setRunning(false);
  }

  function runOnKey({ repeat }: KeyboardEvent) {
    // A key that is held down must not repeat a mutation.
    if (!repeat) void submit();
  }

  const ignoredTags: string[] = [];
  const worksInEditors = true;
  useHotkeys([["mod+Enter", runOnKey]], ignoredTags, worksInEditors);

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
                      setQuery(examples[name].query);
                      setVariables(examples[name].variables);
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
              {operationName ? t("runNamed", { name: operationName }) : t("run")}
            </Button>
          </>
        }
      />
      <div className={classes.panes}>
        <Paper className={classes.pane}>
          <PaneTitle>{t("query")}</PaneTitle>
          <CodeEditor
            label={t("query")}
            className={classes.query}
            language={language}
            value={query}
            onChange={setQuery}
            onCursorMove={setCursor}
          />
          <PaneTitle>{t("variables")}</PaneTitle>
          <CodeEditor
            label={t("variables")}
            className={classes.variables}
            language={variablesLanguage}
            value={variables}
            onChange={setVariables}
          />
        </Paper>
        <Result outcome={outcome} running={running} />
        <SchemaDocs live={live} navigation={docs} />
      </div>
    </Stack>
  );
}

function PaneTitle({ children }: { children: string }) {
  return (
    <Title order={2} fz="sm" className={classes.bar}>
      {children}
    </Title>
  );
}
