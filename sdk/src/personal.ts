// Both patterns also match their percent-encoded spelling, and both are bounded so that matching is linear.
const email = /[^\s@/?&=]{1,64}(@|%(25)?40)[\w-]+\.[\w.-]+/g;
// Nine digits are a mobile number without its area code. A date has eight.
const phoneOrDocument = /\d(([\s().+-]|%2[089b]){0,3}\d){8,}/gi;

const campaignParameter = /^(utm|gad)_|(clid|braid)$/i;
// A pair may come after a second "?", inside the fragment, or with its separators encoded.
const misplacedPair = /([?#]|%26)(\w+)(=|%3D)/gi;
// A partner's handle, as in "parceria@prof.julia". The edge knows every top-level domain, and so recognises more.
const handle = /(parceria|collab)@[a-z]+\.[a-z]{4,}$/i;
// Ad platforms number their clicks and campaigns, and those numbers look like phones.
const numberedParameter = /(id|campaign)$/i;

export function holdsEmail(text: string): boolean {
  return text.search(email) >= 0;
}

/** Reports whether the text may hold an e-mail, a CPF or a phone. It errs towards yes. */
export function holdsContact(text: string): boolean {
  return redact(text) !== text;
}

export function redact(text: string): string {
  return text.replace(email, "redacted").replace(phoneOrDocument, "redacted");
}

/** Keeps a link's origin and path. Of mailto:, tel: and the like it keeps only the scheme. */
export function redactLink({ protocol, origin, pathname }: URL | HTMLAnchorElement): string {
  return protocol.startsWith("http") ? origin + redact(pathname) : protocol;
}

/**
 * Keeps an address's path and campaign. The other parameters go, because a form
 * sent by GET puts names and passwords there, which no pattern can recognise.
 */
export function redactUrl(address: string): string {
  const { protocol, host, pathname, search, hash } = new URL(address);
  const campaign = campaignOf(`${search}&${hash}`).filter(
    ([name, value]) => !(numberedParameter.test(name) ? holdsEmail : holdsContact)(value.replace(handle, "")),
  );
  const query = new URLSearchParams(campaign).toString();
  return `${protocol}//${host}${redact(pathname)}${query && "?"}${query}`;
}

/** Returns the UTMs and click ids of a query or a fragment, decoded and not redacted. */
export function campaignOf(query: string): [string, string][] {
  const pairs = new URLSearchParams(query.replace(misplacedPair, "&$2="));
  return [...pairs].filter(([name]) => campaignParameter.test(name));
}
