import { cortex, type Call, type Cortex } from "./api.ts";
import { watchOtherTabs } from "./backlog.ts";
import { watchClicks } from "./clicks.ts";
import { applyChoice, watchConsent, type Choice } from "./consent.ts";
import { watchForms } from "./forms.ts";
import { watchFunnel } from "./funnel.ts";
import { watchLifecycle } from "./lifecycle.ts";
import { listen } from "./page.ts";
import { watchPageViews } from "./pageviews.ts";
import { flush, sendBacklog } from "./queue.ts";
import { watchRefs } from "./refs.ts";
import { safely, warn } from "./report.ts";
import { writeKey } from "./tag.ts";
import { watchVideos } from "./videos.ts";

declare global {
  interface Window {
    /** Before the script loads: the page's list of calls, or an element whose id is "cortex". */
    cortex?: Cortex | Call[] | Element;
  }
  interface DocumentEventMap {
    prerenderingchange: Event;
  }
  interface Document {
    prerendering?: boolean;
  }
}

type ConsentCall = ["updateConsent", Choice];

const isConsentCall = (call?: Call) => (call as unknown[] | undefined)?.[0] === "updateConsent";

function start(): void {
  const found = window.cortex;
  if (found && "updateConsent" in found) return; // the script is included twice

  const early = Array.isArray(found) ? found : [];
  window.cortex = cortex;
  watchLifecycle(flush);
  watchForms();
  watchRefs();
  watchFunnel();
  watchClicks();
  watchVideos();
  watchOtherTabs();
  safely(sendBacklog);

  // Consent that the page stated before anything else also covers its page view.
  while (isConsentCall(early[0])) {
    const [, choice] = early.shift() as ConsentCall;
    safely(() => applyChoice(choice));
  }
  watchConsent(() => {
    cortex.track("session_start");
  });
  watchPageViews();
  for (const call of early) cortex.push(call);
}

if (!writeKey) warn("data-write-key is missing");
// A browser may prerender a page that the visitor never opens.
else if (document.prerendering) listen(["prerenderingchange"], start);
else start();
