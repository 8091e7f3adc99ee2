import { NativeSelect, Text, UnstyledButton } from "@mantine/core";
import { IconArrowDown, IconArrowUp } from "@tabler/icons-react";
import { useState } from "react";
import { useQuery } from "urql";

import { Card, Download, Footnote, SumName } from "../parts.tsx";
import { ChoicesQuery, type Funnel, type Step, steps } from "../queries.ts";
import { useQuestion } from "../question.ts";
import classes from "../reports.module.css";
import { useFigures, useStrings } from "../strings.ts";

/** The funnel of each campaign, property or value of a field. */
export function Groups({ groups: { rows, other, groupsLeftOut, csv } }: { groups: Funnel["groups"] }) {
  const t = useStrings();
  const { count } = useFigures();
  const { search, by } = useQuestion();
  const [order, setOrder] = useState<{ column: Step | "name"; sign: number }>({ column: "enrolments", sign: -1 });
  const anyCounts = rows[0]?.counts ?? other;
  const counted = steps.filter((step) => anyCounts && anyCounts[step] !== null);

  const named = rows.map(({ property, value, campaign, source, medium, counts }) => {
    const channel = [source, medium].filter(Boolean).join(" / ");
    const [name = t(`groups.none.${by}`), detail] = [property?.name, value, campaign, channel].flatMap((part) =>
      part ? [part] : [],
    );
    return { name, detail, counts };
  });
  const { column, sign } = order;
  named.sort(
    (a, b) =>
      sign * (column === "name" ? a.name.localeCompare(b.name) : (a.counts[column] ?? 0) - (b.counts[column] ?? 0)),
  );

  function heading(key: typeof column, label: string | undefined) {
    const [direction, Arrow] =
      sign > 0 ? (["ascending", IconArrowUp] as const) : (["descending", IconArrowDown] as const);
    const firstSign = key === "name" ? 1 : -1;
    return (
      <th key={key} scope="col" aria-sort={key === column ? direction : undefined}>
        <UnstyledButton
          onClick={() => {
            setOrder({ column: key, sign: key === column ? -sign : firstSign });
          }}
        >
          {label}
          {key === column && <Arrow size={12} aria-hidden />}
        </UnstyledButton>
      </th>
    );
  }

  return (
    <Card
      title={t("groups.title")}
      aside={
        <>
          <GroupBy />
          <Download name={t("groups.title")} file={`funnel_${by.toLowerCase()}`} csv={csv} />
        </>
      }
    >
      <div className={classes.scroller} tabIndex={0}>
        <table className={classes.table} aria-label={t("groups.title")}>
          <thead>
            <tr>
              {heading("name", by === "FIELD" ? search.field : t(`groups.${by}`))}
              {counted.map((step) => heading(step, t(`steps.${step}`)))}
            </tr>
          </thead>
          <tbody>
            {named.map(({ name, detail, counts }, index) => (
              <tr key={index}>
                <th scope="row">
                  {name}
                  {detail && (
                    <Text size="xs" c="dimmed">
                      {detail}
                    </Text>
                  )}
                </th>
                {counted.map((step) => (
                  <td key={step}>{count(counts[step])}</td>
                ))}
              </tr>
            ))}
            {other && (
              <tr>
                <th scope="row">
                  <SumName>{t("groups.other")}</SumName>
                </th>
                {counted.map((step) => (
                  <td key={step}>{count(other[step])}</td>
                ))}
              </tr>
            )}
          </tbody>
        </table>
      </div>
      {groupsLeftOut > 0 && <Footnote>{t("groups.truncated", { rows: count(rows.length) })}</Footnote>}
      {other && <Footnote>{t("other.why")}</Footnote>}
    </Card>
  );
}

const fieldPrefix = "field:";

/** Grouping by a field also narrows the whole report to it, since the graph takes one field at a time. */
function GroupBy() {
  const t = useStrings();
  const { search, by, ask } = useQuestion();
  const [{ data }] = useQuery({ query: ChoicesQuery });
  const keys = search.field ? [search.field] : (data?.reportChoices.fieldKeys ?? []);

  return (
    <NativeSelect
      size="xs"
      aria-label={t("groups.by")}
      value={by === "FIELD" ? fieldPrefix + (search.field ?? "") : by.toLowerCase()}
      data={[
        { value: "campaign", label: t("groups.CAMPAIGN") },
        { value: "property", label: t("groups.PROPERTY") },
        ...keys.map((key) => ({ value: fieldPrefix + key, label: key })),
      ]}
      onChange={({ target: { value } }) => {
        ask(value.startsWith(fieldPrefix) ? { by: "field", field: value.slice(fieldPrefix.length) } : { by: value });
      }}
    />
  );
}
