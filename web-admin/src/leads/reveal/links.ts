export interface ContactLink {
  action: "call" | "whatsApp" | "write";
  href: string;
}

interface Contact {
  kind: string;
  value: string;
  valid: boolean;
}

const e164 = /^\+\d{6,15}$/;

/** The ways to reach a contact. A value that is not valid is whatever somebody typed, so it has none. */
export function linksOf({ kind, value, valid }: Contact): ContactLink[] {
  if (!valid) return [];
  if (kind === "PHONE" && e164.test(value)) {
    return [
      { action: "call", href: `tel:${value}` },
      { action: "whatsApp", href: `https://wa.me/${value.slice(1)}` },
    ];
  }
  if (kind === "EMAIL") {
    // An address may hold "?" and "&", which would otherwise add recipients or a body to the message.
    return [{ action: "write", href: `mailto:${value.split("@").map(encodeURIComponent).join("@")}` }];
  }
  return [];
}
