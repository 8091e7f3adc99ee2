import { Paper, Stack, Text } from "@mantine/core";
import { IconChartBar } from "@tabler/icons-react";
import { useQuery } from "urql";

import { Failed, Loading, Notice } from "../../ui/states.tsx";
import { TextLink } from "../../ui/TextLink.tsx";
import { Silence } from "../parts.tsx";
import { FunnelQuery, steps } from "../queries.ts";
import { useQuestion } from "../question.ts";
import classes from "../reports.module.css";
import { useStrings } from "../strings.ts";
import { Days } from "./Days.tsx";
import { Groups } from "./Groups.tsx";
import { Steps } from "./Steps.tsx";

export function FunnelPage() {
  const t = useStrings();
  const { search, scope, field, by, touch } = useQuestion();
  const [{ data, error, fetching }, retry] = useQuery({
    query: FunnelQuery,
    variables: { ...scope, ...field, by, touch },
  });
  if (error) return <Failed error={error} retry={retry} />;
  if (!data) return <Loading />;

  return (
    <Stack aria-busy={fetching} className={classes.report}>
      {data.formHealth.forms.map((form) => (
        <Silence key={form.property.id + form.name} form={form}>
          <TextLink to="/reports/forms" search={search} c="inherit" underline="always">
            {t("forms.see")}
          </TextLink>
        </Silence>
      ))}
      {data.days.valueMayBeInOther && (
        <Text size="sm" c="dimmed">
          {t("groups.valueInOther")}
        </Text>
      )}
      {steps.some((step) => data.days.total[step]) ? (
        <>
          <Steps total={data.days.total} />
          <div className={classes.pair}>
            <Groups groups={data.groups} />
            <Days days={data.days} />
          </div>
        </>
      ) : (
        <Paper>
          <Notice icon={IconChartBar} title={t("funnel.empty")} why={t("funnel.emptyWhy")} />
        </Paper>
      )}
    </Stack>
  );
}
