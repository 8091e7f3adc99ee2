import { Badge, UnstyledButton } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconChevronRight } from "@tabler/icons-react";
import { useRef } from "react";

import { TextLink } from "../../ui/TextLink.tsx";
import { SumName } from "../parts.tsx";
import { type Grouping, isLevel, levelBelow } from "../path.ts";
import type { Counts, Funnel, LinkedCounts } from "../queries.ts";
import { useQuestion } from "../question.ts";
import shared from "../reports.module.css";
import { useFigures, useStrings } from "../strings.ts";
import classes from "./funnel.module.css";
import { type Column, type Line, useOrder } from "./lines.ts";
import { type Metric, metrics } from "./metrics.ts";
import { Change, Value } from "./values.tsx";

interface Props {
  funnel: Funnel;
  by: Grouping;
  lines: Line[];
  columns: Metric[];
}

export function GroupTable({ funnel, by, lines, columns }: Props) {
  const t = useStrings();
  const { search } = useQuestion();
  const scroller = useRef<HTMLDivElement>(null);
  const { other } = funnel.groups;

  function rateHeading(metric: Metric) {
    const { rateOf } = metrics[metric];
    return rateOf && columns.includes(rateOf) ? t(`rateOf.${rateOf}`, { rate: "%" }) : undefined;
  }

  /** A row's link goes away once it is followed, and the keyboard would lose its place. */
  function keepFocus() {
    scroller.current?.focus({ preventScroll: true });
  }

  return (
    <div ref={scroller} className={`${shared.scroller} ${classes.scroller}`} tabIndex={0}>
      <table className={`${shared.table} ${classes.groups}`} aria-label={t("groups.title")}>
        <thead>
          <tr>
            <Heading column="name" label={by === "field" ? search.field : t(`groups.names.${by}`)} />
            {columns.map((metric) => (
              <Heading key={metric} column={metric} label={t(`metrics.${metric}`)} note={rateHeading(metric)} />
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.key}>
              <th scope="row">
                <LineName line={line} by={by} onOpen={keepFocus} />
                {isAllUnmatched(line.counts) && (
                  <Badge color="orange" display="flex" mt={2}>
                    {t("money.unmatchedRow")}
                  </Badge>
                )}
              </th>
              <Cells columns={columns} counts={line.counts} earlier={line.earlier} />
            </tr>
          ))}
          {other && (
            <tr>
              <th scope="row">
                <SumName>{t("groups.other")}</SumName>
              </th>
              <Cells columns={columns} counts={other} earlier={funnel.earlierGroups?.other ?? undefined} />
            </tr>
          )}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">{t("groups.total")}</th>
            <Cells columns={columns} counts={funnel.days.total} earlier={funnel.earlierDays?.total} />
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

function isAllUnmatched({ spend, unmatchedSpend }: Counts): boolean {
  return Number(spend) > 0 && spend === unmatchedSpend;
}

/** Sorts by its column: names from A, and figures from the best. */
function Heading({ column, label, note }: { column: Column; label: string | undefined; note?: string }) {
  const { ask } = useQuestion();
  const order = useOrder();
  const isSorted = order.column === column;
  const direction = order.sign > 0 ? "ascending" : "descending";
  const Arrow = order.sign > 0 ? IconArrowUp : IconArrowDown;
  const startsAscending = column === "name" || metrics[column].better === "less";
  const ascendsNext = isSorted ? order.sign < 0 : startsAscending;

  return (
    <th scope="col" aria-sort={isSorted ? direction : undefined}>
      <UnstyledButton
        onClick={() => {
          ask({ sort: column, order: ascendsNext ? "asc" : "" });
        }}
      >
        {label}
        {isSorted && <Arrow size={12} aria-hidden />}
      </UnstyledButton>
      {note && <small>{note}</small>}
    </th>
  );
}

/** Narrows the report to the line, if there is a level below it. */
function LineName({ line: { name, value }, by, onOpen }: { line: Line; by: Grouping; onOpen: () => void }) {
  const { path, searchWith } = useQuestion();
  const below = isLevel(by) && levelBelow(by, { ...path, [by]: value });
  const text = value ? name : <em>{name}</em>;
  if (!below) return text;
  return (
    <TextLink
      to="/reports"
      search={searchWith({ [by]: value, by: below })}
      resetScroll={false}
      className={classes.opensRows}
      onClick={onOpen}
    >
      {text}
      <IconChevronRight size={14} aria-hidden />
    </TextLink>
  );
}

function Cells({ columns, counts, earlier }: { columns: Metric[]; counts: LinkedCounts; earlier?: Counts }) {
  const { rate } = useFigures();
  return columns.map((metric) => {
    const { rateOf } = metrics[metric];
    const whole = rateOf ? counts[rateOf] : null;
    return (
      <td key={metric}>
        <Value metric={metric} counts={counts} />
        {whole !== null && <small>{rate(Number(counts[metric]), whole)}</small>}
        {earlier && <Change metric={metric} counts={counts} earlier={earlier} brief />}
      </td>
    );
  });
}
