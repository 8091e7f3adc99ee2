import { Badge, Stack, Text, Title } from "@mantine/core";
import { useParams } from "@tanstack/react-router";
import { useQuery } from "urql";

import { CreateButton, RowMenu, useDeletion } from "../editing/actions.tsx";
import { useDialog } from "../editing/dialogs.tsx";
import { useFigures } from "../i18n/figures.ts";
import { guarded } from "../session/guarded.tsx";
import { useCan } from "../session/viewer.ts";
import { BackLink } from "../ui/BackLink.tsx";
import { Listing } from "../ui/Listing.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Failed, Loading, NotFound } from "../ui/states.tsx";
import { LotForm } from "./forms.tsx";
import { Days, OutsideIds, Standing, useToday } from "./parts.tsx";
import { withGaps } from "./periods.ts";
import { DeleteLot, type Lot, LotsQuery, readers } from "./queries.ts";
import { useStrings } from "./strings.ts";

export const ProductPage = guarded(Product, ...readers);

function Product() {
  const t = useStrings();
  const { productId = "" } = useParams({ strict: false });
  const { money } = useFigures();
  const today = useToday();
  const manages = useCan("commercial.prices.manage");
  const deletion = useDeletion();
  const [state, reload] = useQuery({ query: LotsQuery });
  const { open, dialog } = useDialog(reload);

  if (!state.data) return state.error ? <Failed error={state.error} retry={reload} /> : <Loading />;
  const product = state.data.products.find(({ id }) => id === productId);
  if (!product) return <NotFound />;

  function menu(lot: Lot) {
    const { id, version, name, history } = lot;
    const actions = [
      { label: t("editing:edit"), dialog: <LotForm productId={productId} lot={lot} /> },
      deletion(name, t("lots.deleteWhy"), (client) => client.mutation(DeleteLot, { id, version })),
    ];
    return (
      <RowMenu name={name} history={history} actions={manages ? actions : []} open={open} stale={state.fetching} />
    );
  }

  return (
    <Stack gap="lg">
      <BackLink to="/prices" label={t("title")} />
      <PageHeader
        tabTitle={product.name}
        title={product.name}
        subtitle={<OutsideIds ids={product.externalIds} />}
        actions={
          manages && (
            <CreateButton action={{ label: t("lots.create"), dialog: <LotForm productId={productId} /> }} open={open} />
          )
        }
      />
      <div>
        <Title order={2}>{t("lots.title")}</Title>
        <Text size="sm" c="dimmed">
          {t("lots.why")}
        </Text>
      </div>
      <Listing
        label={t("lots.title")}
        empty={t("lots.empty")}
        rows={product.lots.length > 0 ? withGaps(product.lots, today) : []}
        state={state}
        reload={reload}
        columns={[
          {
            title: t("editing:name"),
            width: 24,
            cell: ({ lot }) =>
              lot ? (
                <Text inherit fw={550}>
                  {lot.name}
                </Text>
              ) : (
                <Badge color="orange">{t("lots.gap")}</Badge>
              ),
          },
          { title: t("days"), width: 38, cell: (stretch) => <Days period={stretch} /> },
          { title: t("price"), width: 16, cell: ({ lot }) => lot && money(lot.price) },
          { title: t("status"), width: 13, cell: ({ lot }) => lot && <Standing period={lot} /> },
          { title: t("editing:actions"), width: 9, cell: ({ lot }) => lot && menu(lot) },
        ]}
      />
      {dialog}
    </Stack>
  );
}
