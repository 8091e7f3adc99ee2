import { isKnown } from "../../i18n/setup.ts";
import { en } from "../en.ts";
import type { Problem } from "../imports/upload.ts";
import type { useStrings } from "../strings.ts";
import type { UnappliedRow } from "./queries.ts";

type Strings = ReturnType<typeof useStrings>;

/** A row that changed nothing, in the operator's language. It holds no text from the file. */
export interface Line {
  row: number;
  outcome: string;
  cause: string;
  candidates: NonNullable<UnappliedRow["candidates"]>;
}

function causeOf(t: Strings, { outcome, cause }: UnappliedRow): string {
  if (cause && isKnown(en.enrolments.causes, cause)) return t(`enrolments.causes.${cause}`);
  if (outcome === "REFUSED") return cause ?? "";
  return t(outcome === "DOUBTFUL" ? "enrolments.causes.doubtful" : "enrolments.causes.unmatched");
}

/** Lists, by row, what identity did not apply and what the reader had skipped before it. */
export function linesOf(t: Strings, unapplied: UnappliedRow[], problems: Problem[]): Line[] {
  const checked = unapplied.map((result) => ({
    row: result.row,
    outcome: t(`enrolments.outcomes.${result.outcome}`),
    cause: causeOf(t, result),
    candidates: result.candidates ?? [],
  }));
  const skipped = problems
    .filter((problem) => problem.skipped)
    .map(({ row, code }) => ({
      row,
      outcome: t("enrolments.outcomes.SKIPPED"),
      cause: isKnown(en.problems, code) ? t(`problems.${code}`) : code,
      candidates: [],
    }));
  return [...checked, ...skipped].sort((a, b) => a.row - b.row);
}

/** Writes CSV as Excel reads it in Brazil. A candidate is the address of their page, so no name leaves the panel. */
export function csvOf(head: string[], lines: Line[]): string {
  const cells = lines.map(({ row, outcome, cause, candidates }) => [
    String(row),
    outcome,
    cause,
    candidates.map(({ id }) => `${location.origin}/leads/people/${id}`).join(" "),
  ]);
  const quote = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
  const text = [head, ...cells].map((line) => `${line.map(quote).join(";")}\r\n`).join("");
  return `\uFEFF${text}`;
}
