import { controlsOf } from "./controls.ts";
import { readFields, toField, type Field } from "./fields.ts";
import { isCandidate, isOptedIn, reportInvalid, sourceRefOf } from "./funnel.ts";
import { defer } from "./lifecycle.ts";
import { formOf, listen } from "./page.ts";
import { holdsContact } from "./personal.ts";
import { claimRef, refFieldOf } from "./refs.ts";
import { safely } from "./report.ts";
import { namesContact } from "./secrets.ts";
import { shapeOf } from "./shape.ts";
import { clickedIds, deliver, isUnderWay, newSubmission, repeatMs, type Failure, type Receipt } from "./submissions.ts";
import { breaksConstraint, isInSight, isMarked, isStyledAsError } from "./validity.ts";

const buttons = "button:not([type=reset]),[type=button],[type=submit]";
const saysSend = /\b(envi[ae]|send|submit|inscrev|cadastr|solicit|finaliz|conclu|quero)/i;

/** The button that last sent a form. A handler that goes on to call submit() names none. */
let submitter: HTMLButtonElement | null | undefined;

/** The last click on a button that says that it sends, until the browser starts to submit or validate a form. */
let unansweredClick: Event | undefined;

/** Only observes: the page's own handlers and the form's navigation run as they would without it. */
export function watchForms(): void {
  listen(["submit"], (event) => {
    submitter = event.submitter as HTMLButtonElement | null;
    capture(formOf(event), event);
  });
  listen(["submit", "invalid"], () => (unansweredClick = undefined));

  // Some builders send a form from its button's click, with no submit event. Any other button might
  // lead to the next step or cancel, so only the form's last one counts, and only if it says that it sends.
  listen(["click"], (event) => {
    const button = (event.target as Partial<Element>).closest?.<HTMLButtonElement>(buttons);
    const form = button?.form;
    const isLast = form && [...form.querySelectorAll(buttons)].pop() === button;
    if (isLast && event.isTrusted && saysSend.test(button.innerText || button.value)) {
      submitter = button;
      unansweredClick = event;
      capture(form, event);
    }
  });

  // Validators and captchas send a form with submit(), which fires no event.
  const { prototype } = HTMLFormElement;
  const original = Reflect.get(prototype, "submit");
  prototype.submit = function () {
    safely(() => {
      capture(this);
    });
    original.call(this);
  };
}

/** Reads the form at once, before the page's handlers can clear it, and decides once they have run. */
function capture(form?: HTMLFormElement, event?: Event): void {
  if (!form || !(isOptedIn(form) || isCandidate(form) || refFieldOf(form))) return;

  const fields: Map<Element, Field> = readFields(form);
  // Of the forms that nobody picked, a search box or a filter is no lead.
  const captured = [...fields.values()].some((field) =>
    isOptedIn(form) ? field.values[0] : holdsLead(field) && isCandidate(form),
  );
  const submission = newSubmission([], sourceRefOf(form), claimRef(form));
  if (submitter?.form === form && submitter.name) {
    fields.set(submitter, { ...toField(submitter.name, submitter.value), type: "submit" });
  }
  const shape = shapeOf(form);
  const isClick = event?.type === "click";
  if (isClick) {
    clickedIds[0] = submission.client_event_id;
    setTimeout(() => clickedIds.pop(), repeatMs);
  }

  // A page that handles the event itself is either rejecting the form or sending it by script,
  // and only the state of the fields tells which.
  const inSight = controlsOf(form).filter((controls) => isInSight(controls) && !fields.get(controls[0])?.withheld);
  const brokeConstraint = inSight.some(breaksConstraint);
  const unstyled = inSight.flat().filter((control) => !isStyledAsError(control));

  defer(() => {
    if (isClick && event !== unansweredClick) return;
    const isHandled = isClick || event?.defaultPrevented;
    if (isHandled && (brokeConstraint || inSight.some(isMarked) || unstyled.some(isStyledAsError))) {
      reportInvalid(form);
      return;
    }

    for (const [control, field] of readFields(form)) {
      if (isWrittenOnSubmit(field)) fields.set(control, field);
    }
    submission.fields = [...fields.values()];
    if (captured && !isUnderWay(submission)) {
      const tell = (outcome: string) => (detail: Receipt | Failure) =>
        form.dispatchEvent(new CustomEvent(`cortex:${outcome}`, { detail, bubbles: true }));
      deliver(submission, shape, tell("failed")).then(tell("acknowledged"), () => undefined);
    }
  }, 0);
}

/** A hidden id or time looks like a phone, so a hidden value counts only under a contact's name. */
const holdsLead = ({ name, hidden, values }: Field) => (!hidden || namesContact(name)) && values.some(holdsContact);

/** Handlers fill in hidden fields, and phone widgets write the whole international number. */
const isWrittenOnSubmit = ({ type, values: [value] }: Field) =>
  value && (type === "hidden" || (value.startsWith("+") && holdsContact(value)));
