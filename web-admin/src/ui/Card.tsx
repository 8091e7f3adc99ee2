import { Box, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";

import classes from "./Card.module.css";

interface CardProps {
  title: string;
  why?: string;
  action?: ReactNode;
  /** Lets a table run to the card's edges. */
  flush?: boolean;
  children?: ReactNode;
}

export function Card({ title, why, action, flush, children }: CardProps) {
  const titleId = useId();
  return (
    <Paper component="section" aria-labelledby={titleId} miw={0}>
      <Group p="md" justify="space-between" align="flex-start">
        <Box flex="1 1 14rem">
          <Title order={2} id={titleId}>
            {title}
          </Title>
          {why && (
            <Text size="sm" c="dimmed" mt={2}>
              {why}
            </Text>
          )}
        </Box>
        {action}
      </Group>
      {flush ? (
        children
      ) : (
        <Stack px="md" pb="md" className={classes.body}>
          {children}
        </Stack>
      )}
    </Paper>
  );
}
