import { Stack } from "@mantine/core";
import { Link, useSearch } from "@tanstack/react-router";

import { guarded } from "../session/guarded.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import tabs from "../ui/tabs.module.css";
import { Queue } from "./queue/Queue.tsx";
import { useStrings } from "./strings.ts";
import { Weights } from "./Weights.tsx";

const views = ["queue", "merged", "rejected", "weights"] as const;
const statuses = { queue: "PENDING", merged: "MERGED", rejected: "REJECTED" } as const;

export const MergesPage = guarded(Merges, "leads.merges.read", "leads.merges.decide", "leads.matching.manage");

function Merges() {
  const t = useStrings();
  const search = useSearch({ from: "/shell/merges" });
  const view = views.find((name) => name === search.view) ?? "queue";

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
          </Link>
        ))}
      </nav>
      {view === "weights" ? <Weights /> : <Queue key={view} status={statuses[view]} />}
    </Stack>
  );
}
