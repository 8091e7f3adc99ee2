import { Badge, Button, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useClient } from "urql";

import { CommandDialog } from "../merges/command/CommandDialog.tsx";
import { useCan } from "../session/viewer.ts";
import { Card } from "../ui/Card.tsx";
import { DateTime } from "../ui/DateTime.tsx";
import { Fact, Facts } from "../ui/Facts.tsx";
import { EnrolDialog } from "./EnrolDialog.tsx";
import { CancelMutation, type Enrolment } from "./queries.ts";
import { useStrings } from "./strings.ts";

interface Props {
  personId: string;
  /** Oldest first. */
  enrolments: Enrolment[];
  refresh: () => void;
}

/** A person's enrolments, newest first, with Enrol and Cancel enrolment for those who may. */
export function Enrolments({ personId, enrolments, refresh }: Props) {
  const t = useStrings();
  const client = useClient();
  const enrols = useCan("leads.enrolments.record");
  const cancels = useCan("leads.enrolments.cancel");
  const [enrolling, { open, close }] = useDisclosure();
  const [cancellingId, setCancellingId] = useState<string>();
  if (enrolments.length === 0 && !enrols) return null;

  const enrolButton = (
    <Button variant="default" size="xs" onClick={open}>
      {t("enrol.open")}
    </Button>
  );
  return (
    <>
      <Card title={t("title")} action={enrols && enrolButton}>
        {enrolments.length === 0 && (
          <Text size="sm" c="dimmed">
            {t("none")}
          </Text>
        )}
        {enrolments.toReversed().map((enrolment) => (
          <Stack key={enrolment.id} component="article" aria-label={enrolment.product ?? t("unnamed")} gap="xs">
            <Group gap="xs">
              <Text fw={600} miw={0} style={{ overflowWrap: "anywhere" }}>
                {enrolment.product ?? t("unnamed")}
              </Text>
              <Badge color={enrolment.cancelledAt ? "gray" : "teal"}>
                {t(enrolment.cancelledAt ? "cancelled" : "stands")}
              </Badge>
              {cancels && !enrolment.cancelledAt && (
                <Button
                  variant="default"
                  size="compact-xs"
                  ml="auto"
                  onClick={() => {
                    setCancellingId(enrolment.id);
                  }}
                >
                  {t("cancel.open")}
                </Button>
              )}
            </Group>
            <Details enrolment={enrolment} />
          </Stack>
        ))}
      </Card>
      {enrolling && <EnrolDialog personId={personId} close={close} refresh={refresh} />}
      {cancellingId && (
        <CommandDialog
          danger
          title={t("cancel.title")}
          why={t("cancel.why")}
          confirm={t("cancel.open")}
          done={t("cancel.done")}
          send={(reason, key) => client.mutation(CancelMutation, { personId, enrolmentId: cancellingId, reason, key })}
          close={() => {
            setCancellingId(undefined);
          }}
          refresh={refresh}
        />
      )}
    </>
  );
}

function Details({ enrolment }: { enrolment: Enrolment }) {
  const t = useStrings();
  const { language } = useTranslation().i18n;
  const { enrolledAt, amount, currency, externalId, reports, cancelledAt, cancelledBy } = enrolment;
  const sources = reports.map(({ source, system, withdrawnAt }) => {
    const kind = t(`sources.${source}`);
    const name = system && source !== "OPERATOR" && source !== "SPREADSHEET" ? `${kind} (${system})` : kind;
    return withdrawnAt ? t("withdrawn", { source: name }) : name;
  });

  return (
    <Facts>
      <Fact label={t("date")}>
        <DateTime at={enrolledAt} />
      </Fact>
      {amount && currency && <Fact label={t("amount")}>{inCurrency(amount, currency, language)}</Fact>}
      {externalId && <Fact label={t("externalId")}>{externalId}</Fact>}
      <Fact label={t("reportedBy")}>{[...new Set(sources)].join(" · ")}</Fact>
      {cancelledAt && cancelledBy && (
        <Fact label={t("cancelledOn")}>
          <DateTime at={cancelledAt} /> · {t(`cancelledBy.${cancelledBy}`)}
        </Fact>
      )}
    </Facts>
  );
}

/** Intl throws on what is not a three-letter code, so that is shown as it came. */
function inCurrency(amount: string, currency: string, language: string): string {
  if (!/^[a-z]{3}$/i.test(currency)) return `${amount} ${currency}`;
  return new Intl.NumberFormat(language, { style: "currency", currency }).format(amount as `${number}`);
}
