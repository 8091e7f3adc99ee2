import { safely } from "./report.ts";

type Events = WindowEventMap & DocumentEventMap;

/** Capturing on the window hears elements added later, events that do not bubble, and each before the page does. */
export function listen<Type extends keyof Events>(types: Type[], handle: (event: Events[Type]) => void): void {
  const listener = (event: Event) => {
    safely(() => {
      handle(event as Events[Type]);
    });
  };
  for (const type of types) addEventListener(type, listener, true);
}

type Method = (this: unknown, ...parameters: unknown[]) => unknown;

/** Has `observe` see each call of a method of the browser's, once that has run as it would have. */
export function observeCalls<Owner>(
  owner: Owner,
  name: keyof Owner,
  observe: (receiver: unknown, ...parameters: never[]) => void,
): void {
  const original = owner[name] as Method;
  (owner[name] as Method) = function (...parameters) {
    const result = original.apply(this, parameters);
    safely(() => {
      observe(this, ...(parameters as never[]));
    });
    return result;
  };
}

export const isIgnored = (element: Element) => !!element.closest("[data-cortex-ignore]");

const recorded = new WeakMap<Node, Record<string, unknown>>();

/** Records a value under one of the element's topics, and reports whether it differs from the one before. */
export function recordChange(element: Node, topic: string | number, value: unknown): boolean {
  const before = recorded.get(element);
  recorded.set(element, { ...before, [topic]: value });
  return before?.[topic] !== value;
}
