import { Code, Paper, Stack } from "@mantine/core";
import { IconAffiliate } from "@tabler/icons-react";
import { useQuery } from "urql";

import { guarded } from "../session/guarded.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Failed, Loading, Notice, RefreshButton } from "../ui/states.tsx";
import { ServicesQuery } from "./queries.ts";
import { ServiceCard } from "./ServiceCard.tsx";
import { useStrings } from "./strings.ts";

export const ServicesPage = guarded(Services, "platform.services.read");

/** It does not poll, because each load makes the server call the broker and every subgraph. */
function Services() {
  const t = useStrings();
  const [{ data, error, fetching }, refresh] = useQuery({ query: ServicesQuery });

  function content() {
    if (error) return <Failed error={error} retry={refresh} />;
    if (!data) return <Loading />;
    if (data.outsideServices.length === 0) return <NoServices />;
    return data.outsideServices.map((service) => <ServiceCard key={service.name} service={service} />);
  }

  return (
    <Stack gap="lg">
      <PageHeader
        tabTitle={t("title")}
        title={t("title")}
        subtitle={t("subtitle")}
        actions={<RefreshButton refresh={refresh} fetching={fetching} />}
      />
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
