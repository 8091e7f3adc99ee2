import { Button, FileButton, Stack, Text } from "@mantine/core";
import { IconFileSpreadsheet } from "@tabler/icons-react";
import { useState } from "react";

import classes from "../connectors.module.css";
import { useStrings } from "../strings.ts";

export function FileDrop({ choose, why }: { choose: (file: File | null) => void; why?: string }) {
  const t = useStrings();
  const [over, setOver] = useState(false);
  return (
    <Stack
      className={classes.drop}
      align="center"
      gap="xs"
      mod={{ over }}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => {
        setOver(false);
      }}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        choose(event.dataTransfer.files.item(0));
      }}
    >
      <IconFileSpreadsheet size={32} stroke={1.25} aria-hidden />
      <Text fw={600}>{t("imports.drop")}</Text>
      <Text size="sm" c="dimmed">
        {why ?? t("imports.dropWhy")}
      </Text>
      <FileButton accept=".csv,.tsv,.txt,.xlsx,.xls,.ods" onChange={choose}>
        {(props) => <Button {...props}>{t("imports.choose")}</Button>}
      </FileButton>
    </Stack>
  );
}
