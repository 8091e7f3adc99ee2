// Reads what the visitor has told the page's consent managers. Each keeps its state where a script can read
// it at any time, so nothing here depends on which script loaded first, or on who has replaced dataLayer.push.

export type State = "granted" | "denied" | "absent";

declare global {
  interface Window {
    dataLayer?: unknown[];
    google_tag_data?: { ics?: { entries?: Record<string, { update?: boolean } | undefined> } };
    OnetrustActiveGroups?: string;
    /** It has no methods until the banner's script has loaded. */
    OneTrust?: {
      IsAlertBoxClosed?: () => boolean;
      GetDomainData?: () => { Groups?: { CustomGroupId: string; Status: string }[] };
    };
    /** Until its script has run, this is the script's element, whose id is "Cookiebot". */
    Cookiebot?: {
      hasResponse?: boolean;
      consent?: { statistics: boolean; marketing: boolean; method?: "explicit" | "implied" | null };
    };
  }
}

type Command = [string?, string?, Record<string, string>?] | null;

/** Returns undefined while no manager has anything to say of the part. */
export function readManagers(part: "analytics" | "ads"): State | undefined {
  const isAds = part === "ads";
  // Cortex tells ad platforms that they may use the person's data and personalise ads, so ads needs all three.
  const signals = isAds ? ["ad_storage", "ad_user_data", "ad_personalization"] : ["analytics_storage"];
  const updates = signals.map(consentMode);
  const updated = (["denied", undefined, "granted"] as const).find((state) => updates.includes(state));

  const answers = [oneTrust(isAds ? "C0004" : "C0002", updated), cookiebot(isAds ? "marketing" : "statistics")];
  const answer = (["denied", "granted", "absent"] as const).find((state) => answers.includes(state));

  // Those two send Consent Mode a grant for implied consent too, so beside them only its refusals count.
  if (answer) return answer === "granted" ? (updated ?? answer) : answer;
  // Their Tag Manager templates do so from their cookies, before their own scripts have loaded.
  return updated === "granted" && /OptanonConsent=|CookieConsent=[-{]/.test(document.cookie) ? undefined : updated;
}

/** Reads updates only: a default is the site's choice, not the visitor's. */
function consentMode(signal: string): string | undefined {
  let state: string | undefined;
  for (const command of (window.dataLayer ?? []) as Command[]) {
    if (command?.[0] === "consent" && command[1] === "update") state = command[2]?.[signal] ?? state;
  }
  // A Tag Manager template's update never passes through the data layer. Google's tag records both kinds here.
  const recorded = window.google_tag_data?.ics?.entries?.[signal]?.update;
  return recorded === undefined ? state : recorded ? "granted" : "denied";
}

function oneTrust(id: string, updated?: State): State | undefined {
  const { OneTrust: api } = window;
  const { cookie } = document;
  if (!api?.IsAlertBoxClosed) return undefined;
  if (!api.IsAlertBoxClosed()) return "absent";

  const groups = api.GetDomainData?.().Groups;
  const group = groups?.find((group) => group.CustomGroupId === id);
  // The cookie comes first, because the page's list misses a choice made in another tab.
  const isActive = cookie.includes(`${id}%3A`)
    ? cookie.includes(`${id}%3A1`)
    : window.OnetrustActiveGroups?.includes(id);
  // A site with ids of its own has told Consent Mode which of its groups is which.
  const state = groups && !group ? updated : isActive ? "granted" : "denied";

  // Types 1 and 4 are "Allow all", and 6 is "Confirm my choices". Closing the banner leaves on what was on by default.
  const isImplied = /intType=(?![146]\b)/.test(cookie) || group?.Status === "always active";
  return state === "granted" && isImplied ? "absent" : state;
}

function cookiebot(category: "statistics" | "marketing"): State | undefined {
  const { consent, hasResponse } = window.Cookiebot ?? {};
  if (!consent) return undefined;
  // A withdrawal is explicit, but clears hasResponse.
  if (!hasResponse && consent.method !== "explicit") return "absent";
  if (!consent[category]) return "denied";
  return consent.method === "implied" ? "absent" : "granted";
}
