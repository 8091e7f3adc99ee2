import { Badge, Group, Text } from "@mantine/core";
import { useQuery } from "urql";

import { graphql, type ResultOf } from "../graph/graphql.ts";
import { useFigures } from "../i18n/figures.ts";
import { type Permission, useDates, useViewer } from "../session/viewer.ts";
import { DateTime } from "../ui/DateTime.tsx";
import { Fact, Facts } from "../ui/Facts.tsx";
import { differences, holdsInstant } from "./differences.ts";
import classes from "./Revisions.module.css";
import { useStrings } from "./strings.ts";

export const RevisionFields = graphql(`
  fragment RevisionFields on Revision {
    kind
    entityId
    version
    at
    authorName
    deleted
    snapshot
  }
`);

export type Revision = ResultOf<typeof RevisionFields>;

const NamesQuery = graphql(`
  query ConfigurationNames(
    $roles: Boolean!
    $units: Boolean!
    $products: Boolean!
    $approvers: Boolean!
    $editors: Boolean!
  ) {
    roles @include(if: $roles) {
      id
      name
    }
    products @include(if: $products) {
      id
      name
    }
    approvers @include(if: $approvers) {
      id: userId
      name
    }
    uploadEditorRoles @include(if: $editors) {
      id
      name
    }
    units @include(if: $units) {
      id
      name
    }
  }
`);

/** What stands for a name, in the kinds that have none. */
const namedBy: Record<string, string> = {
  approval: "product_id",
  approval_limit: "user_id",
  prompt: "ai",
  upload_context: "key",
  upload_policy: "content_type",
};

function nameOf({ kind, snapshot }: Revision): string | undefined {
  const name = snapshot[namedBy[kind] ?? "name"] ?? snapshot.label;
  return typeof name === "string" ? name : undefined;
}

/** A snapshot refers to other configuration by id. This finds the names that the viewer may read. */
function useNames(revisions: Revision[]): Map<string, string | undefined> {
  const { permissions } = useViewer();
  const can = (...anyOf: Permission[]) => anyOf.some((code) => permissions.includes(code));
  const mentions = (field: string) => revisions.some(({ snapshot }) => snapshot[field]);
  const units = can("platform.users.read", "platform.users.manage");
  const variables = {
    units,
    roles: units || can("platform.roles.manage", "platform.service_accounts.manage"),
    products:
      mentions("product_id") &&
      can(
        "commercial.prices.read",
        "commercial.prices.manage",
        "commercial.discounts.request",
        "commercial.discounts.approve",
      ),
    approvers:
      (mentions("max_percent") || mentions("waiting_for")) &&
      can("commercial.limits.manage", "commercial.discounts.approve"),
    editors: mentions("editor_role_ids") && can("platform.uploads.edit", "platform.uploads.manage"),
  };
  const [{ data }] = useQuery({ query: NamesQuery, variables, pause: !Object.values(variables).includes(true) });
  const named = [data?.roles, data?.units, data?.products, data?.approvers, data?.uploadEditorRoles];
  return new Map([
    ...revisions.toReversed().map((revision) => [revision.entityId, nameOf(revision)] as const),
    ...named.flatMap((list) => list ?? []).map(({ id, name }) => [id, name] as const),
  ]);
}

/** Revisions, newest first, each compared with the one before it. */
export function Revisions({ revisions }: { revisions: Revision[] }) {
  const names = useNames(revisions);
  const byVersion = new Map(revisions.map((revision) => [`${revision.entityId}/${revision.version}`, revision]));
  return (
    <ol className={classes.list}>
      {[...byVersion].map(([key, revision]) => (
        <Entry
          key={key}
          revision={revision}
          previous={byVersion.get(`${revision.entityId}/${revision.version - 1}`)}
          names={names}
        />
      ))}
    </ol>
  );
}

/** Writes a field's value as the rest of the panel does. */
function useValueText(names: Map<string, string | undefined>) {
  const t = useStrings();
  const { dateTime, calendarDate } = useDates();
  const { money, percent, size, duration } = useFigures();
  return (field: string, value: string) => {
    if (["kind", "catalog", "status"].includes(field)) return t(`values.${value}`, { defaultValue: value });
    if (["price", "amount", "max_amount", "approved_for"].includes(field)) return money(value);
    if (["percent", "max_percent"].includes(field)) return percent(value);
    if (["first_day", "last_day"].includes(field)) return calendarDate(value);
    if (field === "max_bytes") return size(Number(value));
    if (field.endsWith("_ttl_seconds")) return duration(Number(value));
    if (field === "text" && value.length > 300) return `${value.slice(0, 300)}…`; // A prompt's own page has it whole.
    return holdsInstant(field) ? dateTime(value) : (names.get(value) ?? value);
  };
}

interface EntryProps {
  revision: Revision;
  previous: Revision | undefined;
  names: Map<string, string | undefined>;
}

const colors = { created: "teal", changed: "indigo", deleted: "red" };

function Entry({ revision, previous, names }: EntryProps) {
  const t = useStrings();
  const write = useValueText(names);
  const name = nameOf(revision);
  const { kind, version, deleted, snapshot, authorName, at } = revision;
  const event = deleted ? "deleted" : version === 1 ? "created" : "changed";
  const changes = deleted
    ? []
    : differences(previous?.snapshot ?? {}, snapshot).filter(({ field }) => previous ?? field !== "name");
  const Added = previous ? "ins" : "span";

  return (
    <li>
      <Group gap="xs">
        <Badge color={colors[event]} miw={76}>
          {t(event)}
        </Badge>
        <Text size="sm" flex="1 1 10rem">
          {t(`kinds.${kind}`, { defaultValue: kind })}{" "}
          <Text span inherit fw={600}>
            {name && (names.get(name) ?? name)}
          </Text>
        </Text>
        <Text size="xs" c="dimmed">
          {authorName} · <DateTime at={at} />
        </Text>
      </Group>
      {changes.length > 0 && (
        <Facts>
          {changes.map(({ field, removed, added }) => (
            <Fact key={field} label={t(`fields.${field}`, { defaultValue: field })}>
              <Group gap={previous ? 4 : "0 1rem"}>
                {removed.map((value) => (
                  <del key={value}>{write(field, value)}</del>
                ))}
                {added.map((value) => (
                  <Added key={value}>{write(field, value)}</Added>
                ))}
              </Group>
            </Fact>
          ))}
        </Facts>
      )}
      {event === "changed" && (!previous || changes.length === 0) && (
        <Text size="xs" c="dimmed">
          {t(previous ? "same" : "whole")}
        </Text>
      )}
    </li>
  );
}
