// Invented stand-ins for consent managers and Google Tag Manager. Each keeps the globals, cookies and
// order of calls that docs/contributing/sources.md says were checked, and nothing else of the real product.

/** Google's documented snippet, with the defaults that a site sets before any choice. */
export const gtag = (defaults: "granted" | "denied") => `<script>
  window.dataLayer = window.dataLayer || [];
  function gtag() { dataLayer.push(arguments); }
  function signals(analytics, ads) {
    const [analytics_storage, state] = [analytics, ads].map((isOn) => (isOn ? "granted" : "denied"));
    return { analytics_storage, ad_storage: state, ad_user_data: state, ad_personalization: state };
  }
  gtag("consent", "default", signals(${defaults === "granted"}, ${defaults === "granted"}));
</script>`;

/**
 * Takes over dataLayer.push, keeps the last 300 entries, and records consent apart from them.
 * `updateConsentState` is what a template calls, and `customHtml` fires a Custom HTML tag.
 */
export const tagManager = `<script>
  window.dataLayer = window.dataLayer || [];
  window.google_tag_data = { ics: { entries: {} } };
  function record(kind, states) {
    for (const [signal, state] of Object.entries(states)) {
      (google_tag_data.ics.entries[signal] ??= {})[kind] = state === "granted";
    }
  }
  const run = (entry) => entry[0] === "consent" && record(entry[1], entry[2]);
  dataLayer.forEach(run);
  dataLayer.push = (entry) => {
    Array.prototype.push.call(dataLayer, entry);
    if (dataLayer.length > 300) dataLayer.shift();
    run(entry);
  };
  function updateConsentState(states) { record("update", states); }
  function customHtml(html) {
    for (const written of new DOMParser().parseFromString(html, "text/html").scripts) {
      const script = document.createElement("script");
      script.text = written.text;
      if (written.src) script.src = written.src;
      document.documentElement.append(script);
    }
  }
</script>`;

interface OneTrustSettings {
  /** The state of both groups before any choice. */
  status?: "inactive" | "active" | "always active";
  ids?: [analytics: string, ads: string];
}

/** Needs `gtag`. `loadOneTrust()` loads the banner, and `answerOneTrust(type, analytics, ads)` answers it. */
export const oneTrust = ({ status = "inactive", ids = ["C0002", "C0004"] }: OneTrustSettings = {}) => `<script>{
  const ids = ${JSON.stringify(ids)};
  const stored = () => new URLSearchParams(/OptanonConsent=([^;]*)/.exec(document.cookie)?.[1]);
  let states = ids.map((id) => stored().get("groups")?.includes(id + ":1") ?? ${status !== "inactive"});
  const publish = (members) => {
    const groups = ids.map((id, i) => id + ":" + Number(states[i])).join();
    document.cookie = "OptanonConsent=" + new URLSearchParams({ ...Object.fromEntries(stored()), groups, ...members });
    const active = ["C0001", ...ids.filter((id, i) => states[i])];
    window.OnetrustActiveGroups = "," + active + ",";
    gtag("consent", "update", signals(...states));
    setTimeout(() => dispatchEvent(new CustomEvent("OneTrustGroupsUpdated", { detail: active })));
  };
  // The Tag Manager template replays the cookie at once.
  if (stored().has("groups")) gtag("consent", "update", signals(...states));
  window.OneTrust = {};
  window.loadOneTrust = () => {
    OneTrust.IsAlertBoxClosed = () => document.cookie.includes("OptanonAlertBoxClosed=");
    OneTrust.GetDomainData = () => ({ Groups: ids.map((id) => ({ CustomGroupId: id, Status: "${status}" })) });
    publish();
  };
  window.answerOneTrust = (intType, ...chosen) => {
    if (chosen.length > 0) states = chosen;
    document.cookie = "OptanonAlertBoxClosed=" + new Date().toISOString();
    publish({ intType });
  };
}</script>`;

/** OneTrust's numbers for what the visitor pressed. */
export const pressed = { allowAll: 1, rejectAll: 2, close: 3, confirm: 6 };

/** Needs `gtag`. `loadCookiebot()` loads it, and `answerCookiebot(method, statistics, marketing)` answers it. */
export const cookiebot = `<script id="Cookiebot">{
  const stored = JSON.parse(/CookieConsent=([^;]*)/.exec(document.cookie)?.[1] ?? "null");
  const signal = ({ statistics, marketing }) => gtag("consent", "update", signals(statistics, marketing));
  const publish = (hasResponse, consent) => {
    Object.assign(Cookiebot, { hasResponse, consent });
    document.cookie = "CookieConsent=" + JSON.stringify(consent) + (hasResponse ? "" : "; max-age=0");
    signal(consent);
    setTimeout(() => dispatchEvent(new Event("CookiebotOnConsentReady")));
  };
  // The Tag Manager template replays the cookie at once.
  if (stored) signal(stored);
  window.loadCookiebot = () => {
    const none = { statistics: false, marketing: false };
    const withdraw = () => publish(false, { ...none, method: "explicit" });
    window.Cookiebot = { hasResponse: false, consent: { ...none, method: null }, withdraw };
    if (stored) publish(true, stored);
  };
  window.answerCookiebot = (method, statistics, marketing) => publish(true, { statistics, marketing, method });
}</script>`;
