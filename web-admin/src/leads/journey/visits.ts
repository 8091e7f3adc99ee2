interface InSession {
  id: string;
  session: { id: string; visitId: string } | null;
}

export interface Visit<Event extends InSession> {
  id: string;
  /** One for each consent, newest first. A run of events outside any visit, such as changes of CRM stage, has none. */
  sessions: NonNullable<Event["session"]>[];
  events: Event[];
}

/**
 * Gathers events under their visits, keeping the order of both. A visit stays whole when it runs across two pages of
 * events, or alongside a visit on the person's other browser.
 */
export function groupByVisit<Event extends InSession>(events: Event[]): Visit<Event>[] {
  const visits = new Map<string, Visit<Event>>();
  let runId: string | undefined;
  for (const event of events) {
    const { session } = event;
    const id: string = session?.visitId ?? runId ?? event.id;
    runId = session ? undefined : id;
    const visit: Visit<Event> = visits.get(id) ?? { id, sessions: [], events: [] };
    visit.events.push(event);
    if (session && !visit.sessions.some((known) => known.id === session.id)) visit.sessions.push(session);
    visits.set(id, visit);
  }
  return [...visits.values()];
}
