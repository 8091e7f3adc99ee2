import { Alert, NativeSelect, SimpleGrid, Text } from "@mantine/core";

import { isKnown } from "../../i18n/setup.ts";
import { useDates } from "../../session/viewer.ts";
import { en } from "../en.ts";
import { useStrings } from "../strings.ts";
import type { Choices, DateOrder, DateReading, Preview } from "./upload.ts";

const orders: DateOrder[] = ["day_first", "month_first"];

interface Props {
  preview: Preview;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

/** Shows how a file is read, and lets the user choose its sheet, the order of its dates and its encoding. */
export function Reading({ preview, choices, onChange }: Props) {
  const t = useStrings();
  const { sheets, dates, encoding, encodings } = preview;
  const doubtful = dates.find(({ assumed }) => assumed) ?? dates[0];
  const others = sheets.filter(({ name, has_leads: hasLeads }) => hasLeads && name !== preview.sheet);
  if (sheets.length < 2 && !doubtful && !encoding) return null;

  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} verticalSpacing="xs">
        {sheets.length > 1 && (
          <NativeSelect
            label={t("imports.sheet")}
            data={sheets.map(({ name }) => name)}
            value={choices.sheet ?? preview.sheet}
            onChange={(event) => {
              // Another sheet has other columns and other dates.
              onChange({ mapping: {}, sheet: event.target.value });
            }}
          />
        )}
        {doubtful && (
          <NativeSelect
            label={t("imports.dateOrder")}
            data={orders.map((value) => ({ value, label: t(`imports.dateOrders.${value}`) }))}
            value={choices.dates ?? doubtful.order}
            onChange={(event) => {
              onChange({ ...choices, dates: orders.find((order) => order === event.target.value) });
            }}
          />
        )}
        {encoding && (
          <NativeSelect
            label={t("imports.encoding")}
            data={encodings.map((value) => ({
              value,
              label: isKnown(en.imports.encodings, value) ? t(`imports.encodings.${value}`) : value,
            }))}
            value={choices.encoding ?? encoding}
            onChange={(event) => {
              onChange({ ...choices, encoding: event.target.value });
            }}
          />
        )}
      </SimpleGrid>
      {others.length > 0 && (
        <Alert color="indigo" role="note">
          {t("imports.otherSheets", { sheet: preview.sheet, others: others.map(({ name }) => name).join(", ") })}
        </Alert>
      )}
      {dates.map((reading, index) => (
        <DateNote key={index} {...reading} />
      ))}
    </>
  );
}

function DateNote({ column, example, read, assumed }: DateReading) {
  const t = useStrings();
  const { calendarDate } = useDates();
  const note = read
    ? t("imports.dateRead", { column, example, date: calendarDate(read) })
    : t("imports.dateUnread", { column, example });
  if (!assumed) return <Text size="sm">{note}</Text>;
  return (
    <Alert color="orange" role="note">
      {note} {t("imports.dateAssumed")}
    </Alert>
  );
}
