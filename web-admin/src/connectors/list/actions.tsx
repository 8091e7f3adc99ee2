import { Text } from "@mantine/core";

import { type Action, useDeletion } from "../../editing/actions.tsx";
import { Dialog, FormDialog } from "../../editing/dialogs.tsx";
import { useCan } from "../../session/viewer.ts";
import { TestDialog } from "../deliveries/TestDialog.tsx";
import { ResumeDialog } from "../health/Resume.tsx";
import { BackfillDialog } from "../leadforms/Backfill.tsx";
import { InstallCheck } from "../leadforms/InstallCheck.tsx";
import { useStrings } from "../strings.ts";
import { CheckDialog } from "./Check.tsx";
import { ConnectorForm } from "./ConnectorForm.tsx";
import { Handover } from "./Handover.tsx";
import { type Connector, DeleteConnector, type Form, UpdateConnector } from "./queries.ts";

/** What somebody who manages connectors may do with each. */
export function useActions(forms: Form[]): (connector: Connector) => Action[] {
  const t = useStrings();
  const deletion = useDeletion();
  const reveals = useCan("leads.contacts.reveal");
  const lists = useCan("leads.list.read");

  return (connector) => {
    const { id, version, kind, name, enabled, settings, webhookUrl, isDestination, leadForms } = connector;
    const form = forms.find((candidate) => candidate.kind === kind);
    // Only somebody who may read personal data may change where it is sent.
    const mayEdit = !isDestination || (reveals && lists);
    const actions: Action[] = [];

    if (form && webhookUrl) {
      const dialog = (
        <Dialog title={name} size="lg">
          <Handover form={form} webhookUrl={webhookUrl} />
        </Dialog>
      );
      actions.push({ label: t("form.webhook"), dialog });
    }
    if (leadForms) actions.push({ label: t("leadForms.installCheck"), dialog: <InstallCheck id={id} /> });
    if (leadForms?.backfillDays && enabled) {
      const dialog = <BackfillDialog id={id} maxDays={leadForms.backfillDays} />;
      actions.push({ label: t("leadForms.backfill"), dialog });
    }
    if (form?.hasCheck && enabled) {
      actions.push({ label: t("check.title"), dialog: <CheckDialog id={id} version={version} /> });
    }
    if (enabled && connector.health.state === "STOPPED") {
      actions.push({ label: t("health.resume"), dialog: <ResumeDialog id={id} name={name} /> });
    } else if (enabled && isDestination) {
      actions.push({ label: t("test.title"), dialog: <TestDialog id={id} /> });
    }
    if (form && mayEdit) {
      const turn = enabled ? "turnOff" : "turnOn";
      const input = { name, settings, enabled: !enabled };
      const dialog = (
        <FormDialog
          title={name}
          action={t(`list.${turn}`)}
          send={(client) => client.mutation(UpdateConnector, { id, version, input })}
        >
          <Text size="sm">{t(`list.${turn}Why`)}</Text>
        </FormDialog>
      );
      actions.push({ label: t("editing:edit"), dialog: <ConnectorForm form={form} connector={connector} /> });
      // Turning such a connector off would stop nothing.
      if (!enabled || !leadForms?.takesLeadsWhileOff) actions.push({ label: t(`list.${turn}`), dialog });
    }
    return [
      ...actions,
      deletion(name, t("list.deleteWhy"), (client) => client.mutation(DeleteConnector, { id, version })),
    ];
  };
}
