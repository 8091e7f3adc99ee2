import { Breadcrumbs, Text } from "@mantine/core";
import { useLocation } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { TextLink } from "../../ui/TextLink.tsx";
import type { Filters } from "../filterKeys.ts";

/** A page of a list, with its filters. */
interface ListPlace {
  to: "/leads" | "/leads/browsers";
  search: Filters & { after?: string };
  trail: (string | undefined)[] | undefined;
}

declare module "@tanstack/react-router" {
  interface HistoryState {
    /** The list from which a person's or a browser's page was opened. */
    list?: ListPlace;
  }
}

/** Returns the state for a link out of a list, by which `LeadsTrail` finds the way back. */
export function useWayBack(to: ListPlace["to"], search: ListPlace["search"]) {
  const trail = useLocation({ select: ({ state }) => state.trail });
  return { list: { to, search, trail } };
}

/** Leads back to the page of the list that the operator left, or else to the top of `to`. */
export function LeadsTrail({ to, here }: { to: ListPlace["to"]; here: string }) {
  const { t } = useTranslation();
  const left = useLocation({ select: ({ state }) => state.list });
  const list = left ?? { to, search: {}, trail: undefined };
  return (
    <Breadcrumbs data-trail>
      <TextLink to={list.to} search={list.search} state={{ trail: list.trail }} activeOptions={{ exact: true }}>
        {t(list.to === "/leads" ? "leads.title" : "leads.browsers")}
      </TextLink>
      <Text inherit c="dimmed">
        {here}
      </Text>
    </Breadcrumbs>
  );
}
