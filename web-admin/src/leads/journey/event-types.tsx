import {
  type Icon,
  IconAlertTriangle,
  IconArrowsExchange,
  IconClick,
  IconDoorEnter,
  IconEye,
  IconFileText,
  IconForms,
  IconMessage,
  IconPencil,
  IconPlayerPlay,
  IconPoint,
  IconReceiptRefund,
  IconSchool,
  IconSchoolOff,
  IconSend,
  IconShoppingCart,
  IconShoppingCartOff,
} from "@tabler/icons-react";
import { useTranslation } from "react-i18next";

import type { en } from "../../i18n/en.ts";

type BuiltInType = keyof typeof en.journey.events;

const icons: Record<BuiltInType, Icon> = {
  session_start: IconDoorEnter,
  page_view: IconEye,
  click: IconClick,
  form_view: IconForms,
  form_progress: IconPencil,
  form_error: IconAlertTriangle,
  form_submit: IconSend,
  doc_read: IconFileText,
  video_progress: IconPlayerPlay,
  channel_contact: IconMessage,
  crm_stage_change: IconArrowsExchange,
  purchase: IconShoppingCart,
  purchase_browser: IconShoppingCartOff,
  refund: IconReceiptRefund,
  enrolment_recorded: IconSchool,
  enrolment_cancelled: IconSchoolOff,
};

function isBuiltIn(type: string): type is BuiltInType {
  return Object.hasOwn(icons, type);
}

/** A tenant's own event types go by the names that the tenant gave them. */
export function EventName({ type }: { type: string }) {
  const { t } = useTranslation();
  return isBuiltIn(type) ? t(`journey.events.${type}`) : type;
}

export function EventIcon({ type }: { type: string }) {
  const TypeIcon = isBuiltIn(type) ? icons[type] : IconPoint;
  return <TypeIcon size={15} stroke={1.75} aria-hidden />;
}
