import { address } from "./edge.ts";
import { newEvent } from "./events.ts";
import { defer, runDeferred, deferMs } from "./lifecycle.ts";
import { listen, observeCalls } from "./page.ts";
import { enqueue } from "./queue.ts";

/** A fragment is a page only when a router uses it as a path. Otherwise it is a place within the page. */
const pathOf = ({ pathname, hash }: URL) => pathname + (/^#[!/]/.test(hash) ? hash.replace(/\?.*/, "") : "");

/** Counts this page, and each later navigation that does not load a new document. */
export function watchPageViews(): void {
  let current = new URL(location.href);

  // Pages use replaceState to tidy their query or to keep a filter in it, which is no navigation.
  const countIfNew = (replaced?: boolean) => {
    const previous = current;
    current = new URL(location.href);
    if (pathOf(current) !== pathOf(previous) || (!replaced && current.search !== previous.search)) {
      trackPageView(previous.href);
    }
  };
  const onMove = () => {
    countIfNew();
  };

  observeCalls(history, "pushState", onMove);
  observeCalls(history, "replaceState", () => {
    countIfNew(true);
  });
  listen(["popstate"], onMove);
  listen(["pageshow"], ({ persisted }) => {
    if (persisted) {
      current = new URL(location.href);
      trackPageView();
    }
  });
  trackPageView(document.referrer);
}

function trackPageView(referrer?: string): void {
  runDeferred(); // the page before this one must not get this one's title
  const tracked = newEvent("page_view");
  if (referrer) tracked[1].referrer = address(referrer);
  defer(() => {
    tracked[1].metadata.title = document.title;
    enqueue(tracked);
  }, deferMs);
}
