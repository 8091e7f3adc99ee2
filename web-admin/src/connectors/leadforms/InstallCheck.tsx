import { Alert, Loader, Stack, Table, Text } from "@mantine/core";

import { Dialog } from "../../editing/dialogs.tsx";
import { isKnown } from "../../i18n/setup.ts";
import { useTargets } from "../../properties/targets.ts";
import { useDates } from "../../session/viewer.ts";
import { Fact, Facts } from "../../ui/Facts.tsx";
import { useExplanation } from "../reasons.ts";
import { useStrings } from "../strings.ts";
import { leadForms as words } from "./en.ts";
import { type LeadForms, useLiveConnector } from "./queries.ts";

/** Shows, as it happens, what an ad platform sends and what Cortex makes of it. */
export function InstallCheck({ id }: { id: string }) {
  const t = useStrings();
  const { dateTime } = useDates();
  const connector = useLiveConnector(id);
  const when = (at: string | null) => (at ? dateTime(at) : t("list.never"));
  return (
    <Dialog title={t("leadForms.installCheck")} size="lg">
      {connector?.leadForms ? (
        <Stack>
          <Text size="sm">{t("leadForms.installCheckWhy")}</Text>
          <Facts>
            <Fact label={t("leadForms.lastTest")}>{when(connector.leadForms.lastTestAt)}</Fact>
            <Fact label={t("leadForms.lastLead")}>{when(connector.activity.lastReceivedAt)}</Fact>
          </Facts>
          <Warnings {...connector.leadForms} />
          {connector.leadForms.questions.length > 0 && <Questions questions={connector.leadForms.questions} />}
        </Stack>
      ) : (
        <Loader size="sm" />
      )}
    </Dialog>
  );
}

function Warnings({ unfetched, reason, detail, lastWithoutContactAt, lastOtherAccountAt, questions }: LeadForms) {
  const t = useStrings();
  const explain = useExplanation();
  const { dateTime } = useDates();
  const lacksConsent =
    questions.length > 0 && !questions.some(({ target }) => target === "consent:ads" || target === "consent:both");
  const warnings = [
    reason && `${t("leadForms.unfetched", { count: unfetched })}. ${explain(reason, detail)}.`,
    lastWithoutContactAt && t("leadForms.withoutContact", { when: dateTime(lastWithoutContactAt) }),
    lastOtherAccountAt && t("leadForms.otherAccount", { when: dateTime(lastOtherAccountAt) }),
    lacksConsent && t("leadForms.noConsent"),
  ].filter((warning) => typeof warning === "string");
  return warnings.map((warning) => (
    <Alert key={warning} role="note" color="orange">
      {warning}
    </Alert>
  ));
}

function Questions({ questions }: Pick<LeadForms, "questions">) {
  const t = useStrings();
  const targets = useTargets([]).flatMap(({ items }) => items);

  function outcomeOf({ target, refusal }: LeadForms["questions"][number]) {
    if (refusal) return isKnown(words.refusals, refusal) ? t(`leadForms.refusals.${refusal}`) : refusal;
    if (!target) return t("leadForms.ignored");
    return targets.find(({ value }) => value === target)?.label ?? target;
  }

  return (
    <Table aria-label={t("leadForms.questions")} layout="fixed">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>{t("leadForms.question")}</Table.Th>
          <Table.Th>{t("leadForms.outcome")}</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {questions.map((question) => (
          <Table.Tr key={question.key}>
            <Table.Td>{question.label}</Table.Td>
            <Table.Td fw={question.refusal ? 600 : undefined}>{outcomeOf(question)}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
