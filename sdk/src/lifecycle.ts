import { listen } from "./page.ts";
import { safely } from "./report.ts";

/** How long events gather into a batch, and how long a router has to set the new page's title. */
export const deferMs = 250;

const deferred: (() => void)[] = [];
const sleepers = new Set<() => void>();
let timer = 0;

/** True from when the page is hidden. A phone may then end it with no further notice. */
export let leaving = false;

/**
 * Runs the task after the page's current work, in order, and before the page goes.
 * It joins the tasks that are already waiting; `waitMs` starts their wait again.
 */
export function defer(task: () => void, waitMs?: number): void {
  const first = !deferred[0];
  deferred.push(task);
  if (leaving) {
    queueMicrotask(runDeferred);
  } else if (first || waitMs !== undefined) {
    clearTimeout(timer);
    timer = setTimeout(runDeferred, waitMs ?? deferMs);
  }
}

/** Runs the deferred tasks now. */
export function runDeferred(): void {
  deferred.splice(0).forEach(safely);
}

/** Returns a function that has the task run shortly, once for however many calls come meanwhile. */
export function coalesce(task: () => void): () => void {
  let waiting = 0;
  return () => {
    waiting ||= setTimeout(() => {
      waiting = 0;
      safely(task);
    }, deferMs);
  };
}

/** Ends early when the network returns, and when the page is hidden, which is the last chance to send. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      sleepers.delete(wake);
      resolve();
    };
    sleepers.add(wake);
    setTimeout(wake, ms);
  });
}

function wakeAll(): void {
  sleepers.forEach(safely);
}

/** `onLeaving` runs after the sleepers, so that a waiting form goes first. */
export function watchLifecycle(onLeaving: () => void): void {
  listen(["pagehide", "pageshow", "visibilitychange"], ({ type }) => {
    leaving = type === "pagehide" || document.hidden;
    if (leaving) {
      wakeAll();
      runDeferred();
      queueMicrotask(onLeaving);
    }
  });
  listen(["online"], wakeAll);
}
