import { Kbd, Paper, Stack, Text, UnstyledButton } from "@mantine/core";
import { type ReactNode, useEffect, useRef } from "react";

import { LoadMore } from "../../ui/LoadMore.tsx";
import { Incomplete } from "../../ui/states.tsx";
import classes from "../merges.module.css";
import type { Worklist } from "./worklist.ts";

interface Props<Node extends { id: string }> {
  worklist: Worklist<Node>;
  labels: { list: string; more: string; move: string };
  summary: (node: Node) => ReactNode;
  /** The selected item, in full. */
  children: ReactNode;
}

/** A list on one side, and its selected item on the other. */
export function WorklistLayout<Node extends { id: string }>({ worklist, labels, summary, children }: Props<Node>) {
  const { list, selected, select, fetching } = worklist;
  return (
    <>
      {list.incomplete && <Incomplete />}
      <div className={classes.queue} aria-busy={fetching}>
        <Stack gap="xs">
          <Paper role="group" aria-label={labels.list} className={classes.pairs}>
            {list.nodes.map((node, at) => (
              <Item
                key={node.id}
                current={node === selected}
                select={() => {
                  select(at);
                }}
              >
                {summary(node)}
              </Item>
            ))}
          </Paper>
          <LoadMore list={list} label={labels.more} />
          <Text size="xs" c="dimmed" visibleFrom="sm">
            <Kbd size="xs">J</Kbd> <Kbd size="xs">K</Kbd> {labels.move}
          </Text>
        </Stack>
        {children}
      </div>
    </>
  );
}

function Item({ current, select, children }: { current: boolean; select: () => void; children: ReactNode }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (current) button.current?.scrollIntoView({ block: "nearest" });
  }, [current]);

  return (
    <UnstyledButton ref={button} className={classes.pair} aria-current={current} onClick={select}>
      {children}
    </UnstyledButton>
  );
}
