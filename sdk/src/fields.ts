import type { Form } from "./containers.ts";
import { controlsOf, isChoice, isTicked, type Control, type Controls } from "./controls.ts";
import { evidenceOf, lastLabelOf, textOf, type Evidence } from "./evidence.ts";
import { isCardNumber, isInternalField, isToken, labelsSecret, namesSecret } from "./secrets.ts";

/** A field as POST /forms takes it. One that is blank or unticked has no values. */
export interface Field extends Evidence {
  name: string;
  values: string[];
  /** The text of each option that was picked, whose value may be only an id. */
  shown?: (string | undefined)[];
  hidden?: boolean;
  /** Says that the value is a secret, and stays in the browser. */
  withheld?: boolean;
}

/** The edge refuses a shorter value than this by name, where a whole body that is too large would cost the lead. */
const maxValueLength = 2000;

/** Reads each of the form's fields, in order, under its first control. */
export function readFields(form: Form): Map<Control, Field> {
  return new Map(
    controlsOf(form)
      .filter(([control]) => control.type !== "hidden" || !isInternalField(control.name))
      .map((controls) => [controls[0], readField(controls, form)]),
  );
}

/** Passwords and cards are told apart unread. */
export function readField(controls: Controls, form: Form): Field {
  const [control] = controls;
  const evidence = evidenceOf(controls, form);
  const name = control.name.replace(/\[]$/, "") || control.id;
  const isSecret =
    control.matches("[type=password],[autocomplete*=password],[autocomplete*=cc-],[autocomplete=one-time-code]") ||
    (!isChoice(control) && (namesSecret(name) || labelsSecret(evidence.label ?? evidence.placeholder ?? "")));
  if (isSecret) return { ...evidence, name, values: [], withheld: true };

  if (isChoice(control)) {
    const picked = isTicked(control)
      ? controls.filter(isTicked).filter(({ checked }) => checked)
      : [...control.selectedOptions];
    const values = picked.map(({ value }) => value);
    const shown = picked.map((option) => textOf("labels" in option ? lastLabelOf(option) : option));
    return { ...evidence, ...toField(name, values), shown };
  }

  // A step of a form is put out of sight with its container, and what the visitor typed differs from the markup.
  const hidden = getComputedStyle(control).display === "none" && control.value === control.defaultValue;
  const values = controls.map(({ value }) => value);
  return { ...evidence, ...toField(name, values, control.type === "hidden" && isToken(name, control.value)), hidden };
}

/** Keeps the texts, numbers and booleans that are not blank, unless the field is a secret or holds a card number. */
export function toField(name: string, given: unknown, isSecret?: boolean): Field {
  const values = [given]
    .flat()
    .map((value) => (/string|number|boolean/.test(typeof value) ? String(value).trim().slice(0, maxValueLength) : ""))
    .filter((value) => value);
  return isSecret || values.some(isCardNumber) ? { name, values: [], withheld: true } : { name, values };
}

/** Spells what was answered, so that two readings can be compared whatever the page has since done to its labels. */
export function answersIn(fields: Iterable<Field>): string {
  return JSON.stringify([...fields].flatMap(({ name, values }) => values.map((value) => [name, value])));
}
