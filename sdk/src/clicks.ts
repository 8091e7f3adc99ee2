import { realButtons } from "./containers.ts";
import { track } from "./events.ts";
import { isIgnored, listen } from "./page.ts";
import { redact, redactLink } from "./personal.ts";

const clickable = `${realButtons},[role=button],a[href],[data-cortex-click],[data-cortex-doc]`;
const documentPath = /\.(pdf|(doc|xls|pp[ts])x?|od[tsp]|rtf)$/i;
const maxTextLength = 100;

/** Sends a click for each link, button or marked element that is pressed, and a doc_read too for a document. */
export function watchClicks(): void {
  listen(["click"], ({ target, isTrusted }) => {
    // A carousel that presses its own buttons is not the visitor.
    const pressed = isTrusted && (target as Element).closest<HTMLElement>(clickable);
    if (!pressed || isIgnored(target as Element)) return;

    const link = pressed.closest("a");
    const metadata = { text: textOf(pressed), href: link?.protocol ? redactLink(link) : undefined };
    const { cortexClick, cortexDoc } = pressed.dataset;
    track("click", metadata, cortexClick);
    if (cortexDoc !== undefined || documentPath.test(link?.pathname ?? "")) track("doc_read", metadata, cortexDoc);
  });
}

function textOf(element: HTMLElement): string {
  // innerText leaves out what inputs and text areas hold, but not a list's options or editable text.
  const holdsAnswer = element.closest("select,[contenteditable]") ?? element.querySelector("select,[contenteditable]");
  const text = (!holdsAnswer && element.innerText) || (element.getAttribute("aria-label") ?? "");
  // Redacted before it is cut, since nothing would recognise half of a contact.
  return redact(text.replace(/\s+/g, " ").trim()).slice(0, maxTextLength);
}
