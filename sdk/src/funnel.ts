// What happens to a form short of a submission: it is seen, filled in, or stopped by its own validation.

import { formOf, type Form } from "./containers.ts";
import { isChoice, isRendered } from "./controls.ts";
import { track } from "./events.ts";
import { readFields } from "./fields.ts";
import { coalesce } from "./lifecycle.ts";
import { isIgnored, recordChange, listen } from "./page.ts";
import { fillRef, refFieldOf } from "./refs.ts";
import { safely } from "./report.ts";
import { namesContact } from "./secrets.ts";
import { shapeOf } from "./shape.ts";
import { allForms } from "./tag.ts";

export const isOptedIn = (form: Form) => form.matches("[data-cortex]");

/** Reports whether the form is captured as part of the whole page, provided that it holds a contact. */
export const isCandidate = (form: Form) => allForms && !isSignIn(form);

/** A sign-in asks for a password and whose it is. A sign-up asks for more, or says that the password is new. */
function isSignIn(form: Form): boolean {
  const typed = [...readFields(form)].filter(([control]) => !isChoice(control) && isRendered(control));
  return (
    !!form.querySelector("[autocomplete*=current-password]") ||
    // A page may reveal a password by changing its input's type.
    (typed.some(([{ type, name }]) => /senha|password/i.test(type + name)) &&
      typed.filter(([, field]) => !field.withheld).length < 2 &&
      !form.querySelector("[autocomplete*=new-password]"))
  );
}

/** Reads attributes, because an input named "id" or "name" hides the form's property. */
export function sourceRefOf(form: Form): string | undefined {
  return ["data-cortex", "id", "name"].map((name) => form.getAttribute(name) ?? "").find((value) => value);
}

function isLeadForm(form: Form | null): form is Form {
  if (!form || isIgnored(form)) return false;
  return isOptedIn(form) || !!refFieldOf(form) || (isCandidate(form) && asksForContact(form));
}

const asksForContact = (form: Form) => namesContact(JSON.stringify(shapeOf(form).form_evidence));

export function reportInvalid(form: Form | null): void {
  if (isLeadForm(form)) {
    track("form_error", { error_code: "validation", ...shapeOf(form, true) }, sourceRefOf(form));
  }
}

export function watchFunnel(): void {
  listen(["focusout"], (event) => {
    const form = formOf(event.target);
    if (!isLeadForm(form)) return;
    const shape = shapeOf(form);
    if (recordChange(form, "form_progress", JSON.stringify(shape.form_fields))) {
      track("form_progress", { ...shape }, sourceRefOf(form));
    }
  });

  // The browser stops an invalid form before any submit event. Pages also check validity as the
  // visitor types, so "invalid" is a failed attempt only straight after a click or Enter.
  let pressed = false;
  listen(["click", "keydown", "input", "focusout", "submit", "invalid"], (event) => {
    if (pressed && event.type === "invalid") reportInvalid(formOf(event.target));
    pressed = event.type === "click" || (event as KeyboardEvent).key === "Enter";
  });

  const viewport = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      safely(() => {
        if (!isIntersecting) return;
        viewport.unobserve(target); // until the page changes, which may reveal it
        const form = target as Form;
        if (
          getComputedStyle(form).visibility === "visible" &&
          isLeadForm(form) &&
          recordChange(form, "form_view", true)
        ) {
          track("form_view", {}, sourceRefOf(form));
        }
      });
    }
  });
  const findForms = () => {
    for (const form of document.forms) {
      fillRef(form);
      viewport.observe(form);
    }
  };
  new MutationObserver(coalesce(findForms)).observe(document, { subtree: true, childList: true, attributes: true });
  safely(findForms);
}
