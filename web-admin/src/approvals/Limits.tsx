import { Badge, Group, NativeSelect, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "urql";

import { type Action, RowMenu } from "../editing/actions.tsx";
import { FormDialog, useDialog } from "../editing/dialogs.tsx";
import { useFigures } from "../i18n/figures.ts";
import { DecimalField, useDecimal } from "../prices/fields.tsx";
import { useCan } from "../session/viewer.ts";
import { Listing } from "../ui/Listing.tsx";
import { type Approver, ApproversQuery, DeleteLimit, SetLimit } from "./queries.ts";
import { useStrings } from "./strings.ts";

export function Limits() {
  const t = useStrings();
  const { money, percent } = useFigures();
  const manages = useCan("commercial.limits.manage");
  const [state, reload] = useQuery({ query: ApproversQuery });
  const { open, dialog } = useDialog(reload);
  const approvers = state.data?.approvers;

  function menu(approver: Approver) {
    const { name, limit } = approver;
    const actions: Action[] = [
      { label: t("limits.set"), dialog: <LimitForm approver={approver} approvers={approvers ?? []} /> },
    ];
    if (limit) {
      const label = t("limits.remove");
      actions.push({
        label,
        danger: true,
        dialog: (
          <FormDialog
            title={t("limits.of", { name })}
            action={label}
            danger
            send={(client) => client.mutation(DeleteLimit, { id: limit.id, version: limit.version })}
          >
            {t("limits.removeWhy")}
          </FormDialog>
        ),
      });
    }
    return (
      <RowMenu
        name={name}
        history={limit?.history}
        actions={manages ? actions : []}
        open={open}
        stale={state.fetching}
      />
    );
  }

  return (
    <>
      <Listing
        label={t("tabs.LIMITS")}
        empty={t("limits.empty")}
        rows={approvers}
        state={state}
        reload={reload}
        columns={[
          {
            title: t("editing:name"),
            width: 33,
            cell: ({ name, permitted }) => (
              <Group gap="0 0.5rem">
                <Text inherit fw={550}>
                  {name}
                </Text>
                {!permitted && <Badge color="orange">{t("limits.unpermitted")}</Badge>}
              </Group>
            ),
          },
          {
            title: t("limits.percent"),
            width: 21,
            cell: ({ limit }) => (limit ? percent(limit.maxPercent) : <Badge>{t("limits.none")}</Badge>),
          },
          {
            title: t("limits.amount"),
            width: 15,
            cell: ({ limit }) => limit && (limit.maxAmount ? money(limit.maxAmount) : t("limits.anyAmount")),
          },
          {
            title: t("limits.next"),
            width: 22,
            cell: ({ limit }) =>
              limit && (approvers?.find(({ id }) => id === limit.nextUserId)?.name ?? t("limits.nobody")),
          },
          { title: t("editing:actions"), width: 9, cell: menu },
        ]}
      />
      {dialog}
    </>
  );
}

function LimitForm({ approver: { id, name, limit }, approvers }: { approver: Approver; approvers: Approver[] }) {
  const t = useStrings();
  const above = approvers.filter((other) => other.limit && other.id !== id);
  const [maxPercent, setPercent] = useDecimal(limit?.maxPercent);
  const [maxAmount, setAmount] = useDecimal(limit?.maxAmount);
  const [next, setNext] = useInputState(above.find((other) => other.id === limit?.nextUserId)?.id ?? "");
  const input = { userId: id, maxPercent, maxAmount: maxAmount.trim() || null, nextUserId: next || null };
  return (
    <FormDialog
      title={t("limits.of", { name })}
      send={(client) => client.mutation(SetLimit, { version: limit?.version ?? 0, input })}
    >
      <DecimalField
        label={t("limits.percent")}
        unit="percent"
        required
        value={maxPercent}
        onChange={setPercent}
        data-autofocus
      />
      <DecimalField
        label={t("limits.amount")}
        description={t("limits.amountWhy")}
        placeholder={t("limits.anyAmount")}
        unit="amount"
        value={maxAmount}
        onChange={setAmount}
      />
      <NativeSelect
        label={t("limits.next")}
        description={t("limits.nextWhy")}
        data={[
          { value: "", label: t("limits.nobody") },
          ...above.map((other) => ({ value: other.id, label: other.name })),
        ]}
        value={next}
        onChange={setNext}
      />
    </FormDialog>
  );
}
