import { Code, Paper, Stack } from "@mantine/core";
import { IconAffiliate } from "@tabler/icons-react";

import { useLiveQuery } from "../graph/watching.ts";
import { guarded } from "../session/guarded.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Failed, Loading, Notice } from "../ui/states.tsx";
import { ServicesQuery } from "./queries.ts";
import { ServiceCard } from "./ServiceCard.tsx";
import { useStrings } from "./strings.ts";

/** Each load makes the server call the broker and every subgraph, so it is repeated less often than others. */
const everyMs = 60_000;

export const ServicesPage = guarded(Services, "platform.services.read");

function Services() {
  const t = useStrings();
  const [{ data, error, fetching }, refresh] = useLiveQuery({ query: ServicesQuery, variables: {}, everyMs });

  function content() {
    if (error) return <Failed error={error} retry={refresh} />;
    if (!data) return <Loading />;
    if (data.outsideServices.length === 0) return <NoServices />;
    return data.outsideServices.map((service) => <ServiceCard key={service.name} service={service} />);
  }

  return (
    <Stack gap="lg">
      <PageHeader tabTitle={t("title")} title={t("title")} subtitle={t("subtitle")} />
      <Stack aria-busy={fetching}>{content()}</Stack>
    </Stack>
  );
}

function NoServices() {
  const t = useStrings();
  return (
    <Paper>
      <Notice icon={IconAffiliate} title={t("empty")} why={t("emptyWhy")}>
        <Code>cortex service add</Code>
      </Notice>
    </Paper>
  );
}
