const listeners = new Set<() => void>();

/** Says that the operator has changed something, so that what counts it need not wait for its next check. */
export function announceChange() {
  for (const listener of listeners) listener();
}

/** Returns the function that stops listening. */
export function onChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
