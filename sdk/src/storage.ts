// localStorage throws when it is blocked or full. Nothing here does.

function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function read(key: string): string {
  return attempt(() => localStorage.getItem(key)) ?? "";
}

export function parse(key: string): unknown {
  return attempt((): unknown => JSON.parse(read(key)));
}

/** Reports whether the text was stored. */
export function write(key: string, json: string): boolean {
  return !!attempt(() => {
    localStorage.setItem(key, json);
    return true;
  });
}

export function remove(key: string): void {
  attempt(() => {
    localStorage.removeItem(key);
  });
}

/** Returns the keys with this prefix, sorted. */
export function keys(prefix: string): string[] {
  return (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(prefix)).sort();
}

const unstored = new Map<string, unknown>();

/** Returns the value last given to `saveValue` by any tab, or by this page if it could not be stored. */
export function loadValue(key: string): unknown {
  return unstored.get(key) ?? parse(key);
}

export function saveValue<Value>(key: string, value: Value): Value {
  unstored.delete(key);
  if (!write(key, JSON.stringify(value))) {
    unstored.set(key, value);
    remove(key); // or the next page would believe the old value
  }
  return value;
}
