import { Group, Paper, Stack, Text } from "@mantine/core";
import { IconForms } from "@tabler/icons-react";
import { useQuery } from "urql";

import { Failed, Loading, Notice } from "../../ui/states.tsx";
import { Download } from "../parts.tsx";
import { FormHealthQuery } from "../queries.ts";
import { useQuestion } from "../question.ts";
import classes from "../reports.module.css";
import { useFigures, useStrings } from "../strings.ts";
import { FormCard, OtherFormsCard } from "./FormCard.tsx";

export function FormsPage() {
  const t = useStrings();
  const { count } = useFigures();
  const [{ data, error, fetching }, retry] = useQuery({ query: FormHealthQuery, variables: useQuestion().scope });
  if (error) return <Failed error={error} retry={retry} />;
  if (!data) return <Loading />;

  const { forms, formsLeftOut, other, csv } = data.formHealth;
  if (forms.length === 0 && !other) {
    return (
      <Paper>
        <Notice icon={IconForms} title={t("forms.empty")} why={t("forms.emptyWhy")} />
      </Paper>
    );
  }
  return (
    <Stack aria-busy={fetching} className={classes.report}>
      <Group justify="space-between">
        <Text size="sm" c="dimmed">
          {t("forms.why")}{" "}
          {formsLeftOut > 0 && t("forms.truncated", { rows: count(forms.length), leftOut: count(formsLeftOut) })}
        </Text>
        <Download name={t("forms.title")} file="forms" csv={csv} />
      </Group>
      {forms.map((form) => (
        <FormCard key={form.property.id + form.name} form={form} />
      ))}
      {other && <OtherFormsCard other={other} />}
    </Stack>
  );
}
