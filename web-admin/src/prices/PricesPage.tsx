import { Stack } from "@mantine/core";
import { useSearch } from "@tanstack/react-router";
import { useQuery } from "urql";

import { CreateButton } from "../editing/actions.tsx";
import { useDialog } from "../editing/dialogs.tsx";
import { guarded } from "../session/guarded.tsx";
import { useCan } from "../session/viewer.ts";
import { AddressTabs } from "../ui/AddressTabs.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Failed, Loading } from "../ui/states.tsx";
import { DiscountForm, ProductForm } from "./forms.tsx";
import { PricesQuery, readers } from "./queries.ts";
import { QuotePanel } from "./Quote.tsx";
import { useStrings } from "./strings.ts";
import { Discounts, Products } from "./tables.tsx";

const tabs = ["products", "discounts", "quote"] as const;

export const PricesPage = guarded(Prices, ...readers);

function Prices() {
  const t = useStrings();
  const { tab } = useSearch({ strict: false });
  const current = tabs.find((each) => each === tab) ?? "products";
  const manages = useCan("commercial.prices.manage");
  const [state, reload] = useQuery({ query: PricesQuery });
  const { open, dialog } = useDialog(reload);
  const { data, error } = state;
  const create = {
    products: { label: t("products.create"), dialog: <ProductForm /> },
    discounts: data && { label: t("discounts.create"), dialog: <DiscountForm products={data.products} /> },
    quote: undefined,
  }[current];

  return (
    <Stack gap="lg">
      <PageHeader
        tabTitle={t("title")}
        title={t("title")}
        subtitle={t("subtitle")}
        actions={manages && create && <CreateButton action={create} open={open} />}
      />
      <AddressTabs tabs={tabs} current={current} label={(each) => t(`${each}.title`)}>
        {current === "products" && <Products state={state} reload={reload} open={open} />}
        {current === "discounts" && <Discounts state={state} reload={reload} open={open} />}
        {current === "quote" && data && <QuotePanel prices={data} />}
        {current === "quote" && !data && (error ? <Failed error={error} retry={reload} /> : <Loading />)}
      </AddressTabs>
      {dialog}
    </Stack>
  );
}
