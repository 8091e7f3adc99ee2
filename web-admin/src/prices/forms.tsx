import { Button, Checkbox, CloseButton, Group, SimpleGrid, TextInput } from "@mantine/core";
import { useInputState, useListState } from "@mantine/hooks";

import { FormDialog } from "../editing/dialogs.tsx";
import { NameField } from "../editing/fields.tsx";
import { DayField, DecimalField, ProductField, useDecimal, useSizeFields } from "./fields.tsx";
import { useToday } from "./parts.tsx";
import {
  CreateDiscount,
  CreateLot,
  CreateProduct,
  type Discount,
  type Lot,
  type Product,
  UpdateDiscount,
  UpdateLot,
  UpdateProduct,
} from "./queries.ts";
import { useStrings } from "./strings.ts";

export function ProductForm({ product }: { product?: Product }) {
  const t = useStrings();
  const [name, setName] = useInputState(product?.name ?? "");
  const [externalIds, ids] = useListState(product?.externalIds ?? []);
  const input = { name, externalIds };
  return (
    <FormDialog
      title={product ? t("editing:editNamed", { name: product.name }) : t("products.create")}
      send={(client) =>
        product
          ? client.mutation(UpdateProduct, { id: product.id, version: product.version, input })
          : client.mutation(CreateProduct, { input })
      }
    >
      <NameField value={name} onChange={setName} />
      {externalIds.map((id, index) => (
        <Group key={index} gap="xs" align="flex-end" wrap="nowrap">
          {(["system", "code"] as const).map((part) => (
            <TextInput
              key={part}
              label={t(`products.${part}`)}
              required
              withAsterisk={false}
              flex={1}
              value={id[part]}
              onChange={({ target }) => {
                ids.setItemProp(index, part, target.value);
              }}
            />
          ))}
          <CloseButton
            mb={4}
            aria-label={t("products.removeId", { number: index + 1 })}
            onClick={() => {
              ids.remove(index);
            }}
          />
        </Group>
      ))}
      <Button
        variant="default"
        size="xs"
        mr="auto"
        onClick={() => {
          ids.append({ system: "", code: "" });
        }}
      >
        {t("products.addId")}
      </Button>
    </FormDialog>
  );
}

export function LotForm({ productId, lot }: { productId: string; lot?: Lot }) {
  const t = useStrings();
  const today = useToday();
  const [name, setName] = useInputState(lot?.name ?? "");
  const [price, setPrice] = useDecimal(lot?.price);
  const [firstDay, setFirstDay] = useInputState(lot?.firstDay ?? today);
  const [lastDay, setLastDay] = useInputState(lot?.lastDay ?? "");
  const input = { productId, name, price, firstDay, lastDay: lastDay || null };
  return (
    <FormDialog
      title={lot ? t("editing:editNamed", { name: lot.name }) : t("lots.create")}
      send={(client) =>
        lot
          ? client.mutation(UpdateLot, { id: lot.id, version: lot.version, input })
          : client.mutation(CreateLot, { input })
      }
    >
      <NameField value={name} onChange={setName} />
      <DecimalField label={t("price")} unit="amount" required value={price} onChange={setPrice} />
      <SimpleGrid cols={2}>
        <DayField label={t("firstDay")} required value={firstDay} onChange={setFirstDay} />
        <DayField label={t("lastDay")} value={lastDay} onChange={setLastDay} />
      </SimpleGrid>
    </FormDialog>
  );
}

export function DiscountForm({ products, discount }: { products: Product[]; discount?: Discount }) {
  const t = useStrings();
  const [name, setName] = useInputState(discount?.name ?? "");
  const [productId, setProductId] = useInputState(discount?.productId ?? "");
  const { size, fields } = useSizeFields(discount);
  const [firstDay, setFirstDay] = useInputState(discount?.firstDay ?? "");
  const [lastDay, setLastDay] = useInputState(discount?.lastDay ?? "");
  const [stacks, setStacks] = useInputState(discount?.stacks ?? false);
  const input = {
    name,
    productId: productId || null,
    ...size,
    firstDay: firstDay || null,
    lastDay: lastDay || null,
    stacks,
  };
  return (
    <FormDialog
      title={discount ? t("editing:editNamed", { name: discount.name }) : t("discounts.create")}
      send={(client) =>
        discount
          ? client.mutation(UpdateDiscount, { id: discount.id, version: discount.version, input })
          : client.mutation(CreateDiscount, { input })
      }
    >
      <NameField value={name} onChange={setName} />
      <ProductField products={products} none={t("discounts.anyProduct")} value={productId} onChange={setProductId} />
      {fields}
      <SimpleGrid cols={2}>
        <DayField label={t("firstDay")} description={t("optional")} value={firstDay} onChange={setFirstDay} />
        <DayField label={t("lastDay")} description={t("optional")} value={lastDay} onChange={setLastDay} />
      </SimpleGrid>
      <Checkbox
        label={t("discounts.stacks")}
        description={t("discounts.stacksWhy")}
        checked={stacks}
        onChange={setStacks}
      />
    </FormDialog>
  );
}
