import { Alert, Button, Group, NativeSelect, SimpleGrid, Text, Title } from "@mantine/core";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { isKnown } from "../../i18n/setup.ts";
import { useDates } from "../../session/viewer.ts";
import { Card } from "../../ui/Card.tsx";
import { Loading } from "../../ui/states.tsx";
import { en } from "../en.ts";
import { useStrings } from "../strings.ts";
import { Because, Problems, Refusal, Sheet } from "./problems.tsx";
import { Reading } from "./Reading.tsx";
import {
  type Answer,
  type Choices,
  type FileKind,
  type Mapping,
  type Preview,
  type PreviewedRow,
  previewFile,
} from "./upload.ts";

/** Previews the file whenever the choices are replaced. The last preview stays, so that a refused choice can be undone. */
function usePreview(kind: FileKind, file: File, choices: Choices) {
  const [last, keep] = useState<Answer<Preview> & { choices?: Choices }>({});
  useEffect(() => {
    const superseded = new AbortController();
    // Each preview sends the whole file, and the arrow keys change a select at every press.
    const timer = setTimeout(() => {
      void previewFile(kind, file, choices, superseded.signal).then((answer) => {
        if (!superseded.signal.aborted) keep(({ data }) => ({ data, ...answer, choices }));
      });
    }, 250);
    return () => {
      clearTimeout(timer);
      superseded.abort();
    };
  }, [kind, file, choices]);
  return { preview: last.data, failure: last.failure, busy: last.choices !== choices };
}

/** A colon cannot stand in the key of a string, where it would name a namespace. */
const keyOf = (target: string) => target.replace(":", "-");

function useTargetName() {
  const t = useStrings();
  return (target: string) => {
    const key = keyOf(target);
    return isKnown(en.targets, key) ? t(`targets.${key}`) : target;
  };
}

interface Props {
  kind: FileKind;
  file: File;
  /** The sheet to begin with, if it is not the first. */
  sheet?: string;
  start: (choices: Choices) => void;
  cancel: () => void;
}

/** Shows a file as it is understood, before any of it is stored. */
export function Review({ kind, file, sheet, start, cancel }: Props) {
  const t = useStrings();
  const common = useTranslation().t;
  const [choices, choose] = useState<Choices>({ mapping: {}, sheet });
  const { preview, failure, busy } = usePreview(kind, file, choices);
  const understood = failure ? undefined : preview;
  const count = understood?.rows ? understood.total - (understood.skipped ?? 0) : 0;

  const actions = (
    <Group gap="xs">
      <Button variant="default" onClick={cancel}>
        {t("editing:cancel")}
      </Button>
      {failure?.cause === "unavailable" ? (
        <Button
          loading={busy}
          onClick={() => {
            choose({ ...choices });
          }}
        >
          {common("states.retry")}
        </Button>
      ) : (
        <Button
          loading={busy}
          disabled={count === 0}
          onClick={() => {
            start(choices);
          }}
        >
          {count > 0 ? t("imports.start", { count }) : t("imports.import")}
        </Button>
      )}
    </Group>
  );

  return (
    <Card title={file.name} why={t("imports.reviewWhy")} action={actions}>
      {!preview && busy && <Loading />}
      {failure && <Refusal {...failure} />}
      {understood?.refusal && (
        <Alert color="orange" title={t("imports.unsettled")}>
          <Because reason={understood.reason} values={understood.values} detail={understood.refusal} />
        </Alert>
      )}
      {preview && (
        <>
          <Reading preview={preview} choices={choices} onChange={choose} />
          <Title order={3}>{t("imports.columns")}</Title>
          {preview.remembered && <Text size="sm">{t("imports.remembered")}</Text>}
          <Columns
            preview={preview}
            mapping={choices.mapping}
            onChange={(mapping) => {
              choose({ ...choices, mapping });
            }}
          />
        </>
      )}
      {understood?.rows && (
        <>
          <Title order={3}>{t("imports.firstRows")}</Title>
          <Rows rows={understood.rows} />
          <Title order={3}>{t("imports.problems")}</Title>
          <Problems problems={understood.problems ?? []} />
        </>
      )}
    </Card>
  );
}

function Columns(props: { preview: Preview; mapping: Mapping; onChange: (mapping: Mapping) => void }) {
  const { preview, mapping, onChange } = props;
  const t = useStrings();
  const nameOf = useTargetName();
  const options = (guess: string) =>
    [
      {
        group: t("imports.standard"),
        items: [...new Set([...preview.targets, guess])]
          .filter((target) => !preview.business_keys.includes(target))
          .map((value) => ({ value, label: nameOf(value) })),
      },
      { group: t("imports.business"), items: preview.business_keys },
    ].filter(({ items }) => items.length > 0);

  return (
    <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} verticalSpacing="xs" style={{ alignItems: "end" }}>
      {preview.columns.map(({ name, target }, index) => (
        <NativeSelect
          key={index}
          label={name || `${t("imports.column")} ${index + 1}`}
          data={options(target)}
          value={mapping[index] ?? target}
          onChange={(event) => {
            onChange({ ...mapping, [index]: event.target.value });
          }}
        />
      ))}
    </SimpleGrid>
  );
}

function Rows({ rows }: { rows: PreviewedRow[] }) {
  const t = useStrings();
  const nameOf = useTargetName();
  const { dateTime, calendarDate } = useDates();
  const { language } = useTranslation().i18n;
  const reais = new Intl.NumberFormat(language, { style: "currency", currency: "BRL" });
  if (rows.length === 0) return <Text size="sm">{t("imports.noRows")}</Text>;

  const cells = rows.map((row): Record<string, string> => {
    const { person, fields, campaign, click_ids: clickIds, consent, submitted_at: at, enrolment = {} } = row;
    const utms = Object.entries(campaign).map(([key, value]) => [
      key === "name" ? "utm_campaign" : `utm_${key}`,
      value,
    ]);
    return {
      ...Object.fromEntries(Object.entries(person).map(([kind, values]) => [kind, values.join(", ")])),
      ...fields,
      ...Object.fromEntries(utms as [string, string][]),
      ...clickIds,
      ...(consent && {
        "consent-analytics": t(`imports.answers.${consent.analytics}`),
        "consent-ads": t(`imports.answers.${consent.ads}`),
      }),
      ...(at && { submitted_at: dateTime(at) }),
      ...(enrolment.noon && { "enrolment-date": calendarDate(enrolment.noon.slice(0, "YYYY-MM-DD".length)) }),
      ...(enrolment.product && { "enrolment-product": enrolment.product }),
      ...(enrolment.amount && { "enrolment-amount": reais.format(Number(enrolment.amount)) }),
      ...(enrolment.external_id && { "enrolment-id": enrolment.external_id }),
      ...(enrolment.cancelled && { "enrolment-status": t("enrolments.cancelled") }),
    };
  });
  const filled = new Set(cells.flatMap((row) => Object.keys(row)));
  const targets = [...new Set([...Object.keys(en.targets), ...filled])].filter((target) => filled.has(target));
  return (
    <Sheet
      label={t("imports.firstRows")}
      head={[t("imports.row"), ...targets.map(nameOf)]}
      body={rows.map(({ row }, index) => [row, ...targets.map((target) => cells[index]?.[target])])}
    />
  );
}
