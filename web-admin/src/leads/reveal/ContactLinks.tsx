import { ActionIcon } from "@mantine/core";
import { IconBrandWhatsapp, IconMail, IconPhone } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";

import type { ContactLink } from "./links.ts";

const icons = { call: IconPhone, whatsApp: IconBrandWhatsapp, write: IconMail };

/** `contact` is the value as it is shown, which tells one contact's links from another's. */
export function ContactLinks({ links, contact }: { links: ContactLink[]; contact: string }) {
  const { t } = useTranslation();
  return links.map(({ action, href }) => {
    const Icon = icons[action];
    const label = t(`reveal.links.${action}`, { contact });
    return (
      <ActionIcon
        key={action}
        component="a"
        href={href}
        target={action === "whatsApp" ? "_blank" : undefined}
        rel="noreferrer"
        variant="subtle"
        size={24}
        aria-label={label}
        title={label}
      >
        <Icon size={16} stroke={1.5} aria-hidden />
      </ActionIcon>
    );
  });
}
