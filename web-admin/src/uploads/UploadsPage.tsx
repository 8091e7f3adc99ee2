import { Badge, Group, Paper, Stack, Text } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { useQuery } from "urql";

import { CreateButton, type Open, RowMenu } from "../editing/actions.tsx";
import { useDialog } from "../editing/dialogs.tsx";
import { useFigures } from "../i18n/figures.ts";
import { guarded } from "../session/guarded.tsx";
import { useCan } from "../session/viewer.ts";
import { Card } from "../ui/Card.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { RecordTable } from "../ui/RecordTable.tsx";
import { Failed, Loading, Notice } from "../ui/states.tsx";
import { ContextForm, PolicyForm, SwitchForm } from "./forms.tsx";
import { type Context, type EditorRole, lifetimes, type Policy, UploadsQuery } from "./queries.ts";
import { useStrings } from "./strings.ts";

export const UploadsPage = guarded(Uploads, "platform.uploads.edit", "platform.uploads.manage");

function Uploads() {
  const t = useStrings();
  const manages = useCan("platform.uploads.manage");
  const [{ data, error, fetching }, reload] = useQuery({ query: UploadsQuery });
  const { open, dialog } = useDialog(reload);
  const create = data && { label: t("contexts.create"), dialog: <ContextForm roles={data.uploadEditorRoles} /> };
  return (
    <Stack gap="lg" aria-busy={fetching}>
      <PageHeader
        tabTitle={t("title")}
        title={t("title")}
        subtitle={t("subtitle")}
        actions={manages && create && <CreateButton action={create} open={open} />}
      />
      {!data && (error ? <Failed error={error} retry={reload} /> : <Loading />)}
      {data?.uploadContexts.length === 0 && (
        <Paper>
          <Notice icon={IconUpload} title={t("contexts.empty")} why={t("contexts.emptyWhy")} />
        </Paper>
      )}
      {data?.uploadContexts.map((context) => (
        <ContextCard key={context.id} context={context} roles={data.uploadEditorRoles} open={open} busy={fetching} />
      ))}
      {dialog}
    </Stack>
  );
}

interface CardProps {
  context: Context;
  roles: EditorRole[];
  open: Open;
  busy: boolean;
}

function ContextCard({ context, roles, open, busy }: CardProps) {
  const t = useStrings();
  const { size, duration } = useFigures();
  const manages = useCan("platform.uploads.manage");
  const { key, editable, policies, history } = context;
  const editors = roles.filter(({ id }) => context.editorRoleIds.includes(id)).map(({ name }) => name);
  const chooseEditors = { label: t("contexts.editors"), dialog: <ContextForm roles={roles} context={context} /> };

  function menu(policy: Policy) {
    const actions = [
      { label: t("editing:edit"), dialog: <PolicyForm context={key} policy={policy} /> },
      { label: t(policy.enabled ? "policies.disable" : "policies.enable"), dialog: <SwitchForm policy={policy} /> },
    ];
    return (
      <RowMenu
        name={policy.contentType}
        history={policy.history}
        actions={editable ? actions : []}
        open={open}
        stale={busy}
      />
    );
  }

  return (
    <Card
      title={key}
      why={editors.length > 0 ? t("contexts.editedBy", { roles: editors.join(", ") }) : t("contexts.noEditors")}
      flush={policies.length > 0}
      action={
        <Group gap="xs">
          {editable ? (
            <CreateButton
              variant="default"
              size="xs"
              action={{ label: t("policies.create"), dialog: <PolicyForm context={key} /> }}
              open={open}
            />
          ) : (
            <Badge>{t("contexts.readOnly")}</Badge>
          )}
          <RowMenu name={key} history={history} actions={manages ? [chooseEditors] : []} open={open} stale={busy} />
        </Group>
      }
    >
      {policies.length === 0 ? (
        <Text size="sm">{t("policies.empty")}</Text>
      ) : (
        <RecordTable
          label={key}
          rows={policies}
          columns={[
            {
              title: t("policies.contentType"),
              width: 24,
              cell: ({ contentType }) => (
                <Text inherit fw={550} style={{ overflowWrap: "anywhere" }}>
                  {contentType}
                </Text>
              ),
            },
            { title: t("policies.size"), width: 14, cell: ({ maxBytes }) => size(maxBytes) },
            ...lifetimes.map((name) => ({
              title: t(`lifetimes.${name}`),
              width: 14,
              cell: (policy: Policy) => duration(policy[name]),
            })),
            {
              title: t("policies.status"),
              width: 11,
              cell: ({ enabled }) => (
                <Badge color={enabled ? "teal" : "gray"}>{t(enabled ? "policies.enabled" : "policies.disabled")}</Badge>
              ),
            },
            { title: t("editing:actions"), width: 9, cell: menu },
          ]}
        />
      )}
    </Card>
  );
}
