import { SimpleGrid, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useClient, useQuery } from "urql";

import { CommandDialog } from "../merges/command/CommandDialog.tsx";
import { DayField, DecimalField, ProductField } from "../prices/fields.tsx";
import { useViewer } from "../session/viewer.ts";
import { EnrolmentProductsQuery, EnrolMutation } from "./queries.ts";
import { useStrings } from "./strings.ts";

const maxTextLength = 200;

/** Any one of these lets an operator list the products. */
const productReaders = [
  "commercial.prices.read",
  "commercial.prices.manage",
  "commercial.discounts.request",
  "commercial.discounts.approve",
];

interface Props {
  personId: string;
  close: () => void;
  refresh: () => void;
}

/** The product is chosen from the tenant's own, or typed if the operator has none to choose from. */
export function EnrolDialog({ personId, close, refresh }: Props) {
  const t = useStrings();
  const client = useClient();
  const readsProducts = useViewer().permissions.some((permission) => productReaders.includes(permission));
  const [{ data, fetching }] = useQuery({ query: EnrolmentProductsQuery, pause: !readsProducts });
  const products = data?.products ?? [];
  const [date, setDate] = useInputState("");
  const [productId, setProductId] = useInputState("");
  const [product, setProduct] = useInputState("");
  const [amount, setAmount] = useInputState("");
  const [externalId, setExternalId] = useInputState("");
  const [discountId, setDiscountId] = useInputState("");

  const details = {
    date: date || null,
    productId: productId || null,
    product: product.trim() || null,
    amount: amount.trim() || null,
    externalId: externalId.trim() || null,
    discountId: discountId.trim() || null,
  };
  const fields = (
    <>
      {fetching || products.length > 0 ? (
        <ProductField products={products} none={t("enrol.noProduct")} value={productId} onChange={setProductId} />
      ) : (
        <TextInput label={t("product")} maxLength={maxTextLength} value={product} onChange={setProduct} />
      )}
      <SimpleGrid cols={2}>
        <DayField label={t("date")} description={t("enrol.dateWhy")} value={date} onChange={setDate} />
        <DecimalField
          label={t("amount")}
          description={t("enrol.amountWhy")}
          unit="amount"
          value={amount}
          onChange={setAmount}
        />
      </SimpleGrid>
      <TextInput
        label={t("externalId")}
        description={t("enrol.externalIdWhy")}
        maxLength={maxTextLength}
        autoComplete="off"
        value={externalId}
        onChange={setExternalId}
      />
      <TextInput
        label={t("enrol.discount")}
        description={t("enrol.discountWhy")}
        autoComplete="off"
        value={discountId}
        onChange={setDiscountId}
      />
    </>
  );

  return (
    <CommandDialog
      title={t("enrol.title")}
      why={t("enrol.why")}
      confirm={t("enrol.open")}
      done={t("enrol.done")}
      fields={() => fields}
      send={(reason, key) => client.mutation(EnrolMutation, { id: personId, reason, key, ...details })}
      close={close}
      refresh={refresh}
    />
  );
}
