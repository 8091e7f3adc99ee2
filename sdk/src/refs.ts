// A form's cortex_ref field tells its webhook which browser sent it, and under what id. The edge
// counts an id once, so one set of answers must keep its id, and no other set may ever get it.

import { formOf, type Form } from "./containers.ts";
import { refSelector } from "./controls.ts";
import { answersIn, readFields } from "./fields.ts";
import { listen } from "./page.ts";
import { repeatMs } from "./submissions.ts";
import { uuid, visitorKey } from "./visitor.ts";

/** How long after a submit the field keeps its id, for handlers that wait for something before they read it. */
const readingMs = 1000;

interface Ref {
  /** The id for answers that have not been sent yet. */
  unused: string;
  /** The id of the last submit. */
  used?: string;
  /** That submit's answers, for as long as the same ones count as a double click. */
  usedFor?: string;
  /** How many recent submits the page may still be reading. */
  readers: number;
}

const refs = new WeakMap<Form, Ref>();

export const refFieldOf = (form: Form) => form.querySelector<HTMLInputElement>(refSelector);

const answersOf = (form: Form) => answersIn(readFields(form).values());

const formatRef = (id = "") => `${visitorKey()}.${id}`;

export function watchRefs(): void {
  // Some pages send a form with no submit that the SDK can see, so any edit begins a new id.
  listen(["input"], (event) => {
    const form = formOf(event.target);
    if (form && refs.delete(form)) fillRef(form);
  });

  // A page that waits for a captcha may gather the answers long after their submit.
  listen(["formdata"], ({ target, formData }) => {
    const form = target as Form;
    const field = refFieldOf(form);
    const ref = refs.get(form);
    if (field && ref?.usedFor === answersOf(form)) formData.set(field.name, formatRef(ref.used));
  });
}

/** Brings the form's field up to date, if it has one. */
export function fillRef(form: Form): Ref | undefined {
  const field = refFieldOf(form);
  if (!field) return undefined;

  const ref = refs.get(form) ?? { unused: uuid(), readers: 0 };
  refs.set(form, ref);
  const value = formatRef(ref.readers ? ref.used : ref.unused);
  // As the default too, so that it outlasts a reset.
  if (field.value !== value) {
    field.defaultValue = value;
    field.value = value;
  }
  return ref;
}

/** Returns the id of the submit that is starting, if the form has the field. A double click gets one id. */
export function claimRef(form: Form): string | undefined {
  const ref = fillRef(form);
  if (!ref) return undefined;

  const answers = answersOf(form);
  if (ref.usedFor !== answers) {
    const id = ref.unused;
    ref.used = id;
    ref.usedFor = answers;
    ref.unused = uuid();
    setTimeout(() => {
      if (ref.used === id) ref.usedFor = undefined;
    }, repeatMs);
  }
  ref.readers++;
  fillRef(form);
  setTimeout(() => {
    ref.readers--;
    fillRef(form);
  }, readingMs);
  return ref.used;
}
