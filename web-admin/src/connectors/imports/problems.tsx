import { Alert, Badge, Box, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { isKnown } from "../../i18n/setup.ts";
import { en } from "../en.ts";
import { useStrings } from "../strings.ts";
import type { Failure, Problem, Reason } from "./upload.ts";

const mostKept = 1000;

export function Problems({ problems }: { problems: Problem[] }) {
  const t = useStrings();
  if (problems.length === 0) return <Text size="sm">{t("imports.noProblems")}</Text>;
  return (
    <>
      <Sheet
        label={t("imports.problems")}
        head={[t("imports.row"), t("imports.column"), t("imports.problem")]}
        body={problems.map(({ row, column, code, message, skipped }) => [
          row,
          column,
          <>
            {isKnown(en.problems, code) ? t(`problems.${code}`) : message}{" "}
            {skipped && <Badge color="orange">{t("imports.rowSkipped")}</Badge>}
          </>,
        ])}
      />
      {problems.length >= mostKept && (
        <Text size="xs" c="dimmed">
          {t("imports.firstProblems", { value: mostKept })}
        </Text>
      )}
    </>
  );
}

/** A dense table that scrolls within its frame. */
export function Sheet({ label, head, body }: { label: string; head: string[]; body: ReactNode[][] }) {
  return (
    <Box role="region" aria-label={label} tabIndex={0} mah={400} style={{ overflow: "auto" }}>
      <Table
        stickyHeader
        data={{ head, body }}
        styles={{ th: { whiteSpace: "nowrap" }, td: { overflowWrap: "normal" } }}
      />
    </Box>
  );
}

export function Refusal({ cause, detail, ...why }: Failure) {
  const t = useStrings();
  return (
    <Alert color="red" title={detail && t(`imports.failures.${cause}`)}>
      {detail ? <Because {...why} detail={detail} /> : t(`imports.failures.${cause}`)}
    </Alert>
  );
}

/** A reason that the panel does not know is shown in the server's own words. */
export function Because({ reason = "", values = [], detail }: Reason & { detail: string }) {
  const t = useStrings();
  if (!isKnown(en.fileRefusals, reason)) return <span lang="en">{detail}</span>;
  const [a, b, c, d] = values.map(String);
  return t(`fileRefusals.${reason}`, { a, b, c, d });
}
