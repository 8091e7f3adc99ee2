import { useState } from "react";

import { type Answer, useGrowingList } from "../../graph/paging.ts";

interface Source<Node> {
  first: Answer<Node>;
  starting: boolean;
  restart: () => void;
  fetchPage: (after: string | null) => Promise<Answer<Node>>;
  /** Called whenever the list is read again. */
  onRefresh: () => void;
}

/** A growing list that an operator works through, with one item selected. */
export function useWorklist<Node extends { id: string }>(source: Source<Node>) {
  const list = useGrowingList(source.first, source.fetchPage);
  const ids = list.nodes.map(({ id }) => id);

  // Once the selected item is settled, the first that is left of those after it takes its place.
  const [place, setPlace] = useState<{ behind: string[]; ahead: string[] }>({ behind: [], ahead: [] });
  const selected =
    list.nodes.find(({ id }) => place.ahead.includes(id)) ??
    list.nodes.find(({ id }) => !place.behind.includes(id)) ??
    list.nodes.at(-1);

  function select(at: number) {
    setPlace({ behind: ids.slice(0, at), ahead: ids.slice(at) });
  }

  /** A step past the last item loads more, and lands on the first of them. */
  function move(by: number) {
    const at = Math.max(ids.indexOf(selected?.id ?? "") + by, 0);
    if (at >= ids.length && !list.loadMore) return;
    select(at);
    if (at >= ids.length) list.loadMore?.();
  }

  // One decision can settle other items too, so every page that is shown is read again.
  function refresh() {
    source.onRefresh();
    void list
      .reread(() => source.fetchPage(null))
      .then((whole) => {
        if (!whole) source.restart();
      });
  }

  return { list, selected, select, move, refresh, fetching: source.starting || list.loading };
}

export type Worklist<Node extends { id: string }> = ReturnType<typeof useWorklist<Node>>;
