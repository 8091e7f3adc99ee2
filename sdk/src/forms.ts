import { formOf, type Form } from "./containers.ts";
import { controlsOf, isChoice, type Controls } from "./controls.ts";
import { readFields, toField, type Field } from "./fields.ts";
import { isCandidate, isOptedIn, reportInvalid, sourceRefOf } from "./funnel.ts";
import { defer } from "./lifecycle.ts";
import { listen, observeCalls } from "./page.ts";
import { holdsContact } from "./personal.ts";
import { announceEventId } from "./pixels.ts";
import { carries, saysSend, sendButtonOf } from "./presses.ts";
import { claimRef, refFieldOf } from "./refs.ts";
import { namesContact } from "./secrets.ts";
import { shapeOf } from "./shape.ts";
import { clickedIds, deliver, isUnderWay, newSubmission, repeatMs, type Failure, type Receipt } from "./submissions.ts";
import { breaksConstraint, isInSight, isMarked, isStyledAsError } from "./validity.ts";

/** The button that last sent a form. A handler that goes on to call submit() names none. */
let submitter: HTMLButtonElement | null | undefined;

/** The form that was last typed in. Nothing else ties a button to fields that have no <form>. */
let editedForm: Form | null | undefined;

/** The last press that may send a form by script, until the browser starts to submit or validate one. */
let pendingPress: Event | undefined;

/** Takes the body of each request that the page makes after that press. */
let onRequest: ((body: unknown) => void) | undefined;

function forgetPress(): void {
  pendingPress = undefined;
  onRequest = undefined;
}

/** Only observes: the page's own handlers, its requests and the form's navigation run as they would without it. */
export function watchForms(): void {
  listen(["submit", "invalid", "input"], forgetPress);
  listen(["submit"], (event) => {
    submitter = event.submitter as HTMLButtonElement | null;
    capture(formOf(event.target), event);
  });

  listen(["input"], (event) => {
    const form = formOf(event.target);
    // A field that shares a row with the button is still part of the form around that row.
    if (!editedForm?.contains(form)) editedForm = form;
  });
  listen(["click"], (event) => {
    const target = event.target as Element;
    const form = formOf(target) ?? editedForm;
    const button = form && sendButtonOf(form);
    if (event.isTrusted && button?.contains(target)) {
      submitter = button as HTMLButtonElement;
      pendingPress = event;
      capture(form, event, !saysSend(button));
    }
  });

  // Validators and captchas send a form with submit(), which fires no event.
  observeCalls(HTMLFormElement.prototype, "submit", (form) => {
    forgetPress();
    capture(form as Form);
  });
  observeCalls(XMLHttpRequest.prototype, "send", (_, body: unknown) => onRequest?.(body));
  observeCalls(window, "fetch", (_, _address, options?: RequestInit) => onRequest?.(options?.body));
}

/**
 * Reads the form at once, before the page's handlers can clear it, and decides once they have run.
 * With `needsRequest`, it decides only when the page makes a request that carries the answers.
 */
function capture(form?: Form | null, event?: Event, needsRequest = false): void {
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
  const isPress = event?.type === "click";
  if (isPress) {
    clickedIds[0] = submission.client_event_id;
    setTimeout(() => clickedIds.pop(), repeatMs);
  }

  // Beside a password or a card, a press may be a sign-in or a payment. Only a real form's send button is trusted.
  const isSecret = ([control]: Controls) => fields.get(control)?.withheld;
  const isDoubtful = isPress && (needsRequest || !submitter?.form);
  if (isDoubtful && controlsOf(form).filter(isInSight).some(isSecret)) return;

  // A page that handles the event itself is either rejecting the form or sending it by script,
  // and only the state of the fields tells which.
  const inSight = controlsOf(form)
    .filter(isInSight)
    .filter((controls) => !isSecret(controls));
  const brokeConstraint = inSight.some(breaksConstraint);
  const unstyled = inSight.flat().filter((control) => !isStyledAsError(control));

  const decide = () => {
    if (isPress && event !== pendingPress) return;
    const isHandled = isPress || event?.defaultPrevented;
    if (isHandled && (brokeConstraint || inSight.some(isMarked) || unstyled.some(isStyledAsError))) {
      reportInvalid(form);
      return;
    }

    for (const [control, field] of readFields(form)) {
      if (isWrittenOnSubmit(field)) fields.set(control, field);
    }
    submission.fields = [...fields.values()];
    // The form's webhook brings this id, even if the SDK sends nothing.
    if (refFieldOf(form)) announceEventId(submission.client_event_id);
    if (captured && !isUnderWay(submission)) {
      const dispatch = (outcome: string) => (detail: Receipt | Failure) =>
        form.dispatchEvent(new CustomEvent(`cortex:${outcome}`, { detail, bubbles: true }));
      deliver(submission, shape, dispatch("failed")).then(dispatch("acknowledged"), () => undefined);
    }
  };
  if (!needsRequest) {
    defer(decide, 0);
    return;
  }

  const typed = inSight.flat().filter((control) => control.value && !isChoice(control));
  const values = typed.map(({ value }) => value);
  onRequest = (body) => {
    if (carries(body, values)) {
      onRequest = undefined;
      defer(decide, 0);
    }
  };
}

/** A hidden id or time looks like a phone, so a hidden value counts only under a contact's name. */
const holdsLead = ({ name, hidden, values }: Field) => (!hidden || namesContact(name)) && values.some(holdsContact);

/** Handlers fill in hidden fields, and phone widgets write the whole international number. */
const isWrittenOnSubmit = ({ type, values: [value] }: Field) =>
  value && (type === "hidden" || (value.startsWith("+") && holdsContact(value)));
