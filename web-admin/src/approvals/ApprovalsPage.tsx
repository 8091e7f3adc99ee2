import { Stack, Text } from "@mantine/core";
import { useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { useClient } from "urql";

import { CreateButton } from "../editing/actions.tsx";
import { useDialog } from "../editing/dialogs.tsx";
import { useGrowingList } from "../graph/paging.ts";
import { useLiveQuery } from "../graph/watching.ts";
import { DiscountSize } from "../prices/parts.tsx";
import { guarded } from "../session/guarded.tsx";
import { useCan } from "../session/viewer.ts";
import { AddressTabs } from "../ui/AddressTabs.tsx";
import { DateTime } from "../ui/DateTime.tsx";
import { Listing } from "../ui/Listing.tsx";
import { LoadMore } from "../ui/LoadMore.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { TextLink } from "../ui/TextLink.tsx";
import { RequestForm } from "./forms.tsx";
import { Limits } from "./Limits.tsx";
import { ApprovalsQuery } from "./queries.ts";
import { Status } from "./Status.tsx";
import { useStrings } from "./strings.ts";

export const ApprovalsPage = guarded(
  Approvals,
  "commercial.discounts.request",
  "commercial.discounts.approve",
  "commercial.limits.manage",
);

function Approvals() {
  const t = useStrings();
  const { tab } = useSearch({ strict: false });
  const requests = useCan("commercial.discounts.request");
  const approves = useCan("commercial.discounts.approve");
  const setsLimits = useCan("commercial.limits.manage");
  const allowed = { INBOX: approves, MINE: requests, ALL: approves, LIMITS: approves || setsLimits };
  const tabs = (["INBOX", "MINE", "ALL", "LIMITS"] as const).filter((each) => allowed[each]);
  const current = tabs.find((each) => each === tab) ?? tabs[0] ?? "MINE";
  const { open, dialog } = useDialog(() => undefined); // A request that is sent leads to its own page.

  return (
    <Stack gap="lg">
      <PageHeader
        tabTitle={t("title")}
        title={t("title")}
        subtitle={t("subtitle")}
        actions={
          requests && <CreateButton action={{ label: t("request.create"), dialog: <RequestForm /> }} open={open} />
        }
      />
      <AddressTabs tabs={tabs} current={current} label={(each) => t(`tabs.${each}`)}>
        {current === "LIMITS" ? <Limits /> : <Requests key={current} view={current} />}
      </AddressTabs>
      {dialog}
    </Stack>
  );
}

function Requests({ view }: { view: "INBOX" | "MINE" | "ALL" }) {
  const t = useStrings();
  const client = useClient();
  const [held, setHeld] = useState(false);
  const [state, reload] = useLiveQuery({ query: ApprovalsQuery, variables: { view }, held });
  const { data, error } = state;
  const list = useGrowingList({ page: data?.approvals, error }, async (after) => {
    setHeld(true);
    const answer = await client.query(ApprovalsQuery, { view, after });
    return { page: answer.data?.approvals, error: answer.error };
  });

  return (
    <Stack>
      <Listing
        label={t(`tabs.${view}`)}
        empty={t(`empty.${view}`)}
        rows={data && list.nodes}
        state={state}
        reload={reload}
        columns={[
          {
            title: t("product"),
            width: 32,
            cell: ({ id, productId }) => (
              <TextLink to="/approvals/$approvalId" params={{ approvalId: id }}>
                {data?.products.find((product) => product.id === productId)?.name ?? t("deletedProduct")}
              </TextLink>
            ),
          },
          { title: t("discount"), width: 14, cell: (approval) => <DiscountSize size={approval} /> },
          {
            title: t("requester"),
            width: 26,
            cell: ({ steps: [request] }) =>
              request && (
                <div>
                  {request.actorName}
                  <Text size="xs" c="dimmed">
                    <DateTime at={request.at} />
                  </Text>
                </div>
              ),
          },
          { title: t("status"), width: 28, cell: (approval) => <Status approval={approval} /> },
        ]}
      />
      <LoadMore list={list} label={t("more")} />
    </Stack>
  );
}
