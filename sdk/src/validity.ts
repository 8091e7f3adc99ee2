import { isRendered, isTicked, type Control, type Controls } from "./controls.ts";

export function breaksConstraint(controls: Controls): boolean {
  // Builders put "required" on every checkbox of a list to ask for any one of them.
  if (controls.some((control) => isTicked(control) && control.checked)) return false;
  const [control] = controls;
  const { willValidate, validity, value } = control;
  // A widget with a role may keep its answer elsewhere, and leave its input blank.
  const isMissing = !value && control.matches("[aria-required=true]:not([role])");
  return willValidate && (isMissing || (!validity.valid && !validity.customError));
}

/** Reports whether the page's own script has found fault with the field. */
export const isMarked = (controls: Controls) =>
  controls.some((control) => control.validity.customError || control.matches("[aria-invalid=true]"));

/** Pages also style a fault with a class. That may be left over from an earlier try, so only a new one counts. */
export const isStyledAsError = (control: Control) => !!control.closest("[class*=error],.is-invalid");

/** A field that is out of sight belongs to another step or branch. A styled checkbox shows only its label. */
export const isInSight = ([control]: Controls) =>
  isRendered(control) || (isTicked(control) && [...(control.labels ?? [])].some(isRendered));
