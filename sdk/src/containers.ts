// Page builders and script frameworks often lay out fields and a button with no <form> around them.

/** A <form>, or the element that holds the fields of a form that has none. */
export type Form = HTMLElement;

const visitorInputs = "input:not([type=hidden],[type=submit],[type=button])";
export const realButtons = "button,[type=submit],[type=button]";
/** Real buttons, and the links and boxes that pages dress as buttons. */
export const anyButtons = `${realButtons},[role=button],a[href^="#"],[class*=btn],[class*=button]`;

export const findAll = (root: ParentNode, selector: string) => [...root.querySelectorAll<HTMLInputElement>(selector)];

/** Returns the form that an element is, or is a field of. */
export function formOf(target: EventTarget | null): Form | null {
  if (!(target instanceof Element)) return null;
  const declared = (target as HTMLInputElement).form ?? target.closest<Form>("form,[data-cortex]");
  return declared ?? (target.matches("input,select,textarea") ? containerOf(target as HTMLElement) : null);
}

/** Returns the nearest element, from this one outwards, in which a button comes after the last input. */
function containerOf(element: HTMLElement | null): Form | null {
  if (!element) return element;
  const last = findAll(element, `${visitorInputs},${anyButtons}`).pop();
  const isWhole = element.querySelector(visitorInputs) && !last?.matches(visitorInputs);
  return isWhole ? element : containerOf(element.parentElement);
}
