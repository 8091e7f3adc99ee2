import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

/** What a tab is for, beside its actions. */
export function Intro({ why, children }: { why: string; children?: ReactNode }) {
  return (
    <Group gap="xs">
      <Text size="sm" c="dimmed" flex="1 1 16rem">
        {why}
      </Text>
      {children}
    </Group>
  );
}

/** A value, with a quieter line below it. */
export function Captioned({ caption, children }: { caption: ReactNode; children: ReactNode }) {
  return (
    <div>
      {children}
      <Text size="xs" c="dimmed">
        {caption}
      </Text>
    </div>
  );
}
