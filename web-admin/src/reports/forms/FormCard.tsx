import { Badge, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { isKnown } from "../../i18n/setup.ts";
import { en } from "../en.ts";
import { Card, Figure, Silence, SumName } from "../parts.tsx";
import type { Form, OtherForms } from "../queries.ts";
import classes from "../reports.module.css";
import { useFigures, useStrings } from "../strings.ts";

export function FormCard({ form }: { form: Form }) {
  const t = useStrings();
  return (
    <Card title={form.name || t("forms.unnamed")} aside={<Badge>{form.property.name}</Badge>}>
      <Figures form={form} fields={form.fields}>
        <Silence form={form}>{t("forms.silentWhy")}</Silence>
      </Figures>
    </Card>
  );
}

/** The sum of the forms that are counted under no name of their own. */
export function OtherFormsCard({ other }: { other: OtherForms }) {
  const t = useStrings();
  return (
    <Card title={t("forms.other")} aside={<Badge>{t("other.badge")}</Badge>}>
      <Figures form={other} fields={[]}>
        <Text size="sm" c="dimmed">
          {t("other.why")}
        </Text>
      </Figures>
    </Card>
  );
}

function Figures({ form, fields, children }: { form: OtherForms; fields: Form["fields"]; children: ReactNode }) {
  const t = useStrings();
  const { count, rate } = useFigures();
  const { seen, started, sent, otherFields, errors } = form;

  return (
    <>
      <Stack px="md" pb="md">
        {children}
        <dl className={classes.figures}>
          <Figure label={t("forms.seen")} value={count(seen)} />
          <Figure
            label={t("forms.started")}
            value={count(started)}
            note={t("forms.ofSeen", { rate: rate(started, seen) })}
          />
          <Figure
            label={t("forms.sent")}
            value={count(sent)}
            note={t("forms.ofStarted", { rate: rate(sent, started) })}
          />
        </dl>
      </Stack>
      {fields.length > 0 || otherFields ? (
        <Fields fields={fields} otherFields={otherFields} />
      ) : (
        <Text size="sm" c="dimmed" px="md" pb="md">
          {t("forms.noFields")}
        </Text>
      )}
      <Group gap="xs" px="md" py="sm" className={classes.errors}>
        <Text size="xs" c="dimmed" fw={550}>
          {t("forms.errors")}
        </Text>
        {errors.length === 0 && <Text size="xs">{t("forms.noErrors")}</Text>}
        {errors.map(({ code, count: visits }) => (
          <Badge key={code} color={code === "validation" ? "gray" : "red"}>
            {isKnown(en.forms.causes, code) ? t(`forms.causes.${code}`) : code}: {count(visits)}
          </Badge>
        ))}
      </Group>
    </>
  );
}

function Fields({ fields, otherFields }: Pick<Form, "fields" | "otherFields">) {
  const t = useStrings();
  const { count } = useFigures();
  const rows = [
    ...fields.map((field) => ({ ...field, name: field.key })),
    ...(otherFields ? [{ ...otherFields, key: "", name: <SumName>{t("forms.otherFields")}</SumName> }] : []),
  ];
  const worst = Math.max(1, ...rows.map(({ leftAfter }) => leftAfter));

  return (
    <div className={classes.scroller} tabIndex={0}>
      <table className={classes.table}>
        <thead>
          <tr>
            <th scope="col">{t("forms.field")}</th>
            <th scope="col" className={classes.loss}>
              {t("forms.leftAfter")}
            </th>
            <th scope="col">{t("forms.filled")}</th>
            <th scope="col">{t("forms.invalid")}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, name, leftAfter, filled, invalid }) => (
            <tr key={key}>
              <th scope="row">{name}</th>
              <td className={classes.loss}>
                <svg width={`${(75 * leftAfter) / worst}%`} aria-hidden>
                  <rect width="100%" height="100%" rx={3} />
                </svg>
                {count(leftAfter)}
              </td>
              <td>{count(filled)}</td>
              <td>{count(invalid)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
