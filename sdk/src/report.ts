const warned = new Set<string>();

/** Tells the page's developer, once a page for each message. Never pass it something that a visitor typed. */
export function warn(what: unknown): void {
  const message = `cortex: ${String(what)}`;
  if (!warned.has(message)) console.warn(message);
  warned.add(message);
}

/** Runs SDK code that the page's own code is waiting on, so that a fault here never becomes the page's. */
export function safely(run: () => void): void {
  try {
    run();
  } catch (error) {
    warn(error);
  }
}
