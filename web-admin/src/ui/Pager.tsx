import { Button, Group } from "@mantine/core";
import { IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import { useLocation, useNavigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

declare module "@tanstack/react-router" {
  interface HistoryState {
    /** The cursors of the pages before this one, since a cursor only leads forward. A shared link has none. */
    trail?: (string | undefined)[];
  }
}

interface Props {
  after: string | undefined;
  next: string | undefined;
  /** While a page loads, `next` is still that of the page before. */
  busy: boolean;
}

/** The ways out of a page. Each is undefined at its end of the list. */
export interface Turns {
  back: (() => void) | undefined;
  forward: (() => void) | undefined;
  /** Whether `back` leads to the top, because the page before is not known. */
  backIsFirst: boolean;
}

/** Moves through a keyset-paged list by the `after` in the address. */
export function useTurns(after: string | undefined, next: string | undefined): Turns {
  const navigate = useNavigate();
  const trail = useLocation({ select: ({ state }) => state.trail }) ?? [];
  const goTo = (cursor: string | undefined, before: typeof trail) => () => {
    void navigate({ to: ".", search: { after: cursor }, state: { trail: before } });
  };
  return {
    back: after ? goTo(trail.at(-1), trail.slice(0, -1)) : undefined,
    forward: next ? goTo(next, [...trail, after]) : undefined,
    backIsFirst: Boolean(after) && trail.length === 0,
  };
}

export function Pager({ after, next, busy }: Props) {
  const { t } = useTranslation();
  const { back, forward, backIsFirst } = useTurns(after, next);
  if (!back && !forward) return null;

  return (
    <Group component="nav" aria-label={t("paging.label")} justify="flex-end" gap="xs">
      <Button
        variant="default"
        leftSection={<IconChevronLeft size={16} aria-hidden />}
        disabled={!after}
        onClick={busy ? undefined : back}
      >
        {t(backIsFirst ? "paging.first" : "paging.previous")}
      </Button>
      <Button
        variant="default"
        rightSection={<IconChevronRight size={16} aria-hidden />}
        disabled={!next}
        onClick={busy ? undefined : forward}
      >
        {t("paging.next")}
      </Button>
    </Group>
  );
}
