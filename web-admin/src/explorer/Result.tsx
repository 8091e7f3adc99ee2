import { Alert, Paper, Text, Title } from "@mantine/core";

import classes from "./explorer.module.css";
import type { Outcome } from "./run.ts";
import { useStrings } from "./strings.ts";

/** The answer is plain text, all of it in the page, so the browser's own search and copy work on it. */
export function Result({ outcome, running }: { outcome: Outcome | undefined; running: boolean }) {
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
          {t("shortcuts.run")}
          <br />
          {t("shortcuts.complete")}
        </Text>
      )}
      {outcome && "failure" in outcome && (
        <Alert color="red" m="sm">
          {t(`failures.${outcome.failure}`)}
        </Alert>
      )}
      {answer && (
        <pre className={classes.answer} tabIndex={0}>
          {answer.body}
        </pre>
      )}
    </Paper>
  );
}
