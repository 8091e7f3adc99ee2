import { Badge, Stack } from "@mantine/core";
import { Link, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { announceChange } from "../graph/changes.ts";
import { useLiveQuery } from "../graph/watching.ts";
import { guarded } from "../session/guarded.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import tabs from "../ui/tabs.module.css";
import { Households } from "./households/Households.tsx";
import { QueueSizeQuery } from "./queries.ts";
import { Queue } from "./queue/Queue.tsx";
import { useStrings } from "./strings.ts";
import { Weights } from "./Weights.tsx";

const views = ["queue", "relatives", "merged", "rejected", "weights"] as const;
const statuses = { queue: "PENDING", merged: "MERGED", rejected: "REJECTED" } as const;

/** Where the server stops counting. */
const maxCounted = 10_000;

export const MergesPage = guarded(Merges, "leads.merges.read", "leads.merges.decide", "leads.matching.manage");

function Merges() {
  const t = useStrings();
  const search = useSearch({ from: "/shell/merges" });
  const view = views.find((name) => name === search.view) ?? "queue";
  const [{ data }, reloadSize] = useLiveQuery({ query: QueueSizeQuery, variables: {} });
  const recount = () => {
    reloadSize();
    announceChange(); // A decision is applied some time after its mutation has been answered.
  };

  return (
    <Stack>
      <PageHeader tabTitle={t("title")} title={t("title")} subtitle={t("subtitle")} />
      <nav className={[tabs.tabs, tabs.scrolling].join(" ")} aria-label={t("views.label")}>
        {views.map((name) => (
          <Link
            key={name}
            to="/merges"
            search={{ view: name === "queue" ? undefined : name }}
            activeOptions={{ explicitUndefined: true }}
          >
            {t(`views.${name}`)}
            {name === "queue" && <Count pairs={data?.mergeQueueSize.samePerson} />}
            {name === "relatives" && <Count pairs={data?.mergeQueueSize.relatives} />}
          </Link>
        ))}
      </nav>
      {view === "weights" && <Weights />}
      {view === "relatives" && <Households onRefresh={recount} />}
      {view !== "weights" && view !== "relatives" && <Queue key={view} status={statuses[view]} onRefresh={recount} />}
    </Stack>
  );
}

function Count({ pairs }: { pairs: number | undefined }) {
  const { language } = useTranslation().i18n;
  if (!pairs) return null;
  return (
    <Badge size="sm" ml={6}>
      {pairs.toLocaleString(language)}
      {pairs >= maxCounted && "+"}
    </Badge>
  );
}
