import { Badge, Group, Text } from "@mantine/core";
import type { UseQueryState } from "urql";

import { type Open, RowMenu, useDeletion } from "../editing/actions.tsx";
import { useFigures } from "../i18n/figures.ts";
import { useCan } from "../session/viewer.ts";
import { Listing } from "../ui/Listing.tsx";
import { TextLink } from "../ui/TextLink.tsx";
import { DiscountForm, ProductForm } from "./forms.tsx";
import { Days, DiscountSize, OutsideIds, Standing, useToday } from "./parts.tsx";
import { standingOn } from "./periods.ts";
import { DeleteDiscount, DeleteProduct, type Discount, type Prices, type Product } from "./queries.ts";
import { useStrings } from "./strings.ts";

interface Props {
  state: UseQueryState<Prices>;
  reload: () => void;
  open: Open;
}

export function Products({ state, reload, open }: Props) {
  const t = useStrings();
  const { money } = useFigures();
  const today = useToday();
  const manages = useCan("commercial.prices.manage");
  const deletion = useDeletion();

  function price({ lots }: Product) {
    const lot = lots.find((each) => standingOn(today, each) === "current");
    if (!lot) return <Badge color="orange">{t("products.noPrice")}</Badge>;
    return (
      <div>
        {money(lot.price)}
        <Text size="xs" c="dimmed">
          {lot.name}
        </Text>
      </div>
    );
  }

  function menu(product: Product) {
    const { id, version, name, history } = product;
    const actions = [
      { label: t("editing:edit"), dialog: <ProductForm product={product} /> },
      deletion(name, t("products.deleteWhy"), (client) => client.mutation(DeleteProduct, { id, version })),
    ];
    return (
      <RowMenu name={name} history={history} actions={manages ? actions : []} open={open} stale={state.fetching} />
    );
  }

  return (
    <Listing
      label={t("products.title")}
      empty={t("products.empty")}
      rows={state.data?.products}
      state={state}
      reload={reload}
      columns={[
        {
          title: t("editing:name"),
          width: 33,
          cell: ({ id, name }) => (
            <TextLink to="/prices/$productId" params={{ productId: id }}>
              {name}
            </TextLink>
          ),
        },
        { title: t("products.today"), width: 20, cell: price },
        { title: t("lots.title"), width: 10, cell: ({ lots }) => lots.length },
        { title: t("products.outside"), width: 28, cell: ({ externalIds }) => <OutsideIds ids={externalIds} /> },
        { title: t("editing:actions"), width: 9, cell: menu },
      ]}
    />
  );
}

export function Discounts({ state, reload, open }: Props) {
  const t = useStrings();
  const manages = useCan("commercial.prices.manage");
  const deletion = useDeletion();
  const products = state.data?.products ?? [];

  function menu(discount: Discount) {
    const { id, version, name, history } = discount;
    const actions = [
      { label: t("editing:edit"), dialog: <DiscountForm products={products} discount={discount} /> },
      deletion(name, t("discounts.deleteWhy"), (client) => client.mutation(DeleteDiscount, { id, version })),
    ];
    return (
      <RowMenu name={name} history={history} actions={manages ? actions : []} open={open} stale={state.fetching} />
    );
  }

  return (
    <Listing
      label={t("discounts.title")}
      empty={t("discounts.empty")}
      rows={state.data?.discounts}
      state={state}
      reload={reload}
      columns={[
        {
          title: t("editing:name"),
          width: 21,
          cell: ({ name }) => (
            <Text inherit fw={550}>
              {name}
            </Text>
          ),
        },
        {
          title: t("discounts.size"),
          width: 19,
          cell: (discount) => (
            <Group gap="0 0.5rem">
              <DiscountSize size={discount} />
              {discount.stacks && <Badge>{t("discounts.stacks")}</Badge>}
            </Group>
          ),
        },
        {
          title: t("product"),
          width: 19,
          cell: ({ productId }) =>
            productId ? products.find(({ id }) => id === productId)?.name : t("discounts.anyProduct"),
        },
        { title: t("days"), width: 20, cell: (discount) => <Days period={discount} /> },
        { title: t("status"), width: 12, cell: (discount) => <Standing period={discount} /> },
        { title: t("editing:actions"), width: 9, cell: menu },
      ]}
    />
  );
}
