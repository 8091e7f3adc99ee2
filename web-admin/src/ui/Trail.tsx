import { Breadcrumbs, Text } from "@mantine/core";

import { TextLink } from "./TextLink.tsx";

interface Props {
  to: "/properties" | "/privacy" | "/privacy/receipts";
  parent: string;
  here: string;
}

export function Trail({ to, parent, here }: Props) {
  return (
    <Breadcrumbs data-trail>
      <TextLink to={to} activeOptions={{ exact: true }}>
        {parent}
      </TextLink>
      <Text inherit c="dimmed">
        {here}
      </Text>
    </Breadcrumbs>
  );
}
