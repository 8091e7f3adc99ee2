import { findAll, type Form } from "./containers.ts";
import { isIgnored } from "./page.ts";

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** The controls of one field: an input, or the radio buttons or checkboxes that share a name. */
export type Controls = [Control, ...Control[]];

type Ticked = HTMLInputElement & { type: "radio" | "checkbox" };

/** Page builders wrap a field's name, as in form_fields[cortex_ref]. */
export const refSelector = "[name*=cortex_ref]";

export const isTicked = (control: Control): control is Ticked => /radio|checkbox/.test(control.type);

/** Reports whether the visitor picks the control's value among the page's own words. */
export const isChoice = (control: Control): control is HTMLSelectElement | Ticked =>
  /radio|checkbox|select/.test(control.type);

export const isRendered = (element: Element) => element.getClientRects().length > 0;

/** Returns the controls of each of the form's fields, in the form's order. Files and buttons are not fields. */
export function controlsOf(form: Form): Controls[] {
  const fields = new Map<unknown, Controls>();
  const elements = (form as Partial<HTMLFormElement>).elements ?? findAll(form, "*").filter((element) => !element.form);
  for (const control of elements as Iterable<Control>) {
    if (
      control.matches("input,select,textarea") &&
      !control.matches(`:disabled,${refSelector}`) &&
      !isIgnored(control) &&
      !/file|submit|button|reset|image/.test(control.type)
    ) {
      const key = (/radio|checkbox|hidden/.test(control.type) && control.name) || control;
      fields.set(key, [...(fields.get(key) ?? []), control] as Controls);
    }
  }
  // Frameworks give a checkbox a hidden twin, which only says that it was not ticked.
  return [...fields.values()].map((controls) =>
    controls.some(isTicked) ? (controls.filter(isTicked) as Control[] as Controls) : controls,
  );
}
