import { Radio, Stack } from "@mantine/core";

import { type Attribute, useAttributeText } from "../attributes.ts";
import { useStrings } from "../strings.ts";

interface Props {
  attributes: Attribute[];
  chosenId: string;
  choose: (attribute: Attribute) => void;
}

/** Asks which of a revealed person's values is wrong. */
export function AttributeChoice({ attributes, chosenId, choose }: Props) {
  const t = useStrings();
  const write = useAttributeText();
  return (
    <Radio.Group
      label={t("remove.which")}
      value={chosenId}
      onChange={(id) => {
        const chosen = attributes.find((attribute) => attribute.id === id);
        if (chosen) choose(chosen);
      }}
    >
      <Stack gap="xs" mt="xs">
        {attributes.map((attribute) => (
          <Radio
            key={attribute.id}
            required
            value={attribute.id}
            label={`${t(`kinds.${attribute.kind}`)}: ${write(attribute)}`}
          />
        ))}
      </Stack>
    </Radio.Group>
  );
}
