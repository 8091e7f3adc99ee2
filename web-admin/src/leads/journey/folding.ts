interface Foldable {
  type: string;
  url: string | null;
  sourceRef: string | null;
  metadata: Record<string, unknown> | null;
}

/** Events that say much the same thing, newest first. The newest stands for them all. */
export type Fold<Event> = [Event, ...Event[]];

/** What a page reports again and again of one form or video. */
const progress = ["form_view", "form_progress", "form_error", "video_progress"];
/** What is noise only when it is repeated at once, as by a reload or an impatient finger. */
const repeatable = ["page_view", "click", "doc_read"];

function subjectOf({ type, url, sourceRef, metadata }: Foldable): string {
  const { error_code, src, text, href } = metadata ?? {};
  return JSON.stringify([type, url, sourceRef, error_code, src, text, href]);
}

/** Folds the events of one visit, which come newest first. */
export function fold<Event extends Foldable>(events: Event[]): Fold<Event>[] {
  const folds: Fold<Event>[] = [];
  for (const event of events) {
    const subject = subjectOf(event);
    const same = candidatesFor(event, folds).find(([newest]) => subjectOf(newest) === subject);
    if (same) same.push(event);
    else folds.push([event]);
  }
  return folds;
}

function candidatesFor<Event extends Foldable>({ type }: Event, folds: Fold<Event>[]): Fold<Event>[] {
  if (repeatable.includes(type)) return folds.slice(-1);
  if (!progress.includes(type)) return [];
  // What led to one submission is kept apart from what came after it.
  return folds.slice(folds.findLastIndex(([newest]) => newest.type === "form_submit") + 1);
}
