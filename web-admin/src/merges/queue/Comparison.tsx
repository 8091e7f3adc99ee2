import { Badge, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Campaign } from "../../leads/Campaign.tsx";
import { PersonName } from "../../leads/PersonName.tsx";
import { useCan } from "../../session/viewer.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { TextLink } from "../../ui/TextLink.tsx";
import { type Attribute, type PairValues, sides } from "../attributes.ts";
import classes from "../merges.module.css";
import type { Candidate } from "../queries.ts";
import { useStrings } from "../strings.ts";
import { personOn } from "./sides.ts";

const kinds = [
  "SOCIAL_NAME",
  "NAME",
  "EMAIL",
  "PHONE",
  "WHATSAPP_ID",
  "WHATSAPP_USERNAME",
  "BIRTH_DATE",
  "CPF",
  "CNPJ",
  "RG",
  "SSN",
  "PASSPORT",
  "GUARDIAN_NAME",
  "GUARDIAN_EMAIL",
  "GUARDIAN_PHONE",
] as const;

interface Props {
  candidate: Candidate;
  values: PairValues["values"];
  incomplete: boolean;
}

export function Comparison({ candidate, values, incomplete }: Props) {
  const t = useStrings();
  const common = useTranslation().t;
  const seesLeads = useCan("leads.list.read");
  // Once the two are merged, both columns would show the survivor's submission.
  const latestOf = (side: "a" | "b") =>
    candidate.status === "MERGED" ? undefined : candidate[side].submissions?.nodes[0];
  const latest = { a: latestOf("a"), b: latestOf("b") };
  const fieldKeys = new Set(sides.flatMap((side) => latest[side]?.fields.map(({ key }) => key) ?? []));
  const hasSocialName = sides.some((side) => values?.[side].some(({ kind }) => kind === "SOCIAL_NAME"));
  // A name is already at the head of its column, unless it is a second one or was typed with a title.
  const hasOtherNames = sides.some((side) =>
    values?.[side].some(({ kind, value }) => kind === "NAME" && value !== personOn(candidate, side).displayName),
  );

  function valuesOf(side: "a" | "b", kind: Attribute["kind"]) {
    const others = values?.[side === "a" ? "b" : "a"];
    const own = values?.[side].filter((attribute) => attribute.kind === kind) ?? [];
    if (own.length === 0 || (kind === "NAME" && !hasSocialName && !hasOtherNames)) return undefined;
    return own.map(({ id, value }) => (
      <Group key={id} gap="0 0.5rem">
        <bdi>{value}</bdi>
        {others?.some((other) => other.kind === kind && other.value === value) && (
          <Badge color="teal" size="sm">
            {t("compare.same")}
          </Badge>
        )}
        {candidate.vetoes.some(({ a, b }) => a === id || b === id) && (
          <Badge color="orange" size="sm">
            {t("queue.contradiction")}
          </Badge>
        )}
      </Group>
    ));
  }

  return (
    <table className={classes.comparison} aria-label={t("compare.label")}>
      <thead>
        <tr>
          <td />
          {sides.map((side) => {
            const name = <PersonName person={personOn(candidate, side)} incomplete={incomplete} />;
            return (
              <th key={side} scope="col">
                <Text size="xs" c="dimmed">
                  {t(`compare.${side}`)}
                </Text>
                {seesLeads ? (
                  <TextLink to="/leads/people/$personId" params={{ personId: candidate[side].id }} fw={600}>
                    {name}
                  </TextLink>
                ) : (
                  name
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {kinds.map((kind) => (
          <Row
            key={kind}
            label={kind === "NAME" && hasSocialName ? common("reveal.civilName") : t(`kinds.${kind}`)}
            cell={(side) => valuesOf(side, kind)}
          />
        ))}
        {[...fieldKeys].map((key) => (
          <Row key={key} label={key} cell={(side) => latest[side]?.fields.find((field) => field.key === key)?.value} />
        ))}
        <Row
          label={common("leads.campaign")}
          cell={(side) => latest[side] && <Campaign campaign={latest[side].campaign} />}
        />
        <Row label={common("leads.property")} cell={(side) => latest[side]?.property?.name} />
        <Row
          label={common("leads.lastSubmission")}
          cell={(side) => latest[side] && <DateTime at={latest[side].submittedAt} />}
        />
      </tbody>
    </table>
  );
}

/** Leaves itself out if neither person has anything to show. */
function Row({ label, cell }: { label: string; cell: (side: "a" | "b") => ReactNode }) {
  const [a, b] = sides.map(cell);
  if (!a && !b) return null;
  return (
    <tr>
      <th scope="row">{label}</th>
      <td>{a ?? "—"}</td>
      <td>{b ?? "—"}</td>
    </tr>
  );
}
