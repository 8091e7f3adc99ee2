// The SDK never decides what a field is. It gathers what the page says of it, and the edge decides.

import { findAll, type Form } from "./containers.ts";
import { isTicked, type Control, type Controls } from "./controls.ts";

export interface Evidence {
  label?: string;
  /** The attribute, or else the text just before the field, which is no surer a sign of what is asked. */
  placeholder?: string;
  /** The legend of the fields around it. */
  group?: string;
  /** The title of its part of the form. */
  heading?: string;
  type?: string;
  autocomplete?: string;
}

/** The members that hold the page's own words. A page may greet the visitor by name in them, so none is stored. */
export const pageTextMember = /^(label|placeholder|group|heading)$/;

const maxTextLength = 255;
const preceding = 2; // Node.DOCUMENT_POSITION_PRECEDING
const inputs = "input:not([type=hidden]),select,textarea";

export function evidenceOf([control, another]: Controls, form: Form): Evidence {
  const group = groupOf(control);
  const legend = titleOf(group);
  const heading = findAll(form, "h1,h2,h3,h4,h5,h6")
    .filter((element) => control.compareDocumentPosition(element) & preceding)
    .pop();

  // An option's own label is an answer. Builders bracket or number the names of the checkboxes in a list.
  const isOption = isTicked(control) && (!!another || /(\[]|\.\d+)$/.test(control.name));
  const [nearLabel, nearText] = lookBefore(control, form, isOption ? "label,legend" : "label");
  // Editors copy a label with its "for", so of several, the one beside the field is its own.
  const label = isOption
    ? (nearLabel ?? nearText ?? legend)
    : ((control.labels?.[1] && nearLabel) ?? textOf(control.labels?.[0]) ?? ariaLabelOf(control) ?? nearLabel);
  return {
    label,
    placeholder: normalizeText(control.getAttribute("placeholder")) ?? (label ? undefined : nearText),
    group: legend,
    heading: titleOf(groupOf(group?.parentElement)) ?? textOf(heading),
    type: control.type,
    autocomplete: normalizeText(control.getAttribute("autocomplete")),
  };
}

const groupOf = (element?: Element | null) => element?.closest("fieldset,[role$=group]");

const titleOf = (group?: Element | null) =>
  group ? (textOf(group.querySelector(":scope>legend")) ?? ariaLabelOf(group)) : undefined;

const ariaLabelOf = (element: Element) =>
  textOf(document.getElementById(element.getAttribute("aria-labelledby")?.replace(/ .*/, "") ?? "")) ??
  normalizeText(element.getAttribute("aria-label"));

/** A control's own text is its last label, since a builder may also tie the question to the first option. */
export const lastLabelOf = (control: Control) => [...(control.labels ?? [])].pop();

/** Returns the nearest caption and the nearest text between the control and the field before it. */
function lookBefore(control: Control, form: Form, captions: string): [caption?: string, text?: string] {
  let text: string | undefined;
  let node: Node | null = isTicked(control) ? (control.closest("label") ?? control) : control;
  while (node && node !== form && control.type !== "hidden") {
    const before: Node | null = node.previousSibling;
    node = before ?? node.parentElement;
    if (!before || (isTicked(control) && before === lastLabelOf(control))) continue;
    const caption = find(before, captions) as HTMLLabelElement | undefined;
    // A floating label follows its own field.
    const isAnothers = (caption?.control as Control | null)?.labels?.length === 1;
    if (isAnothers || find(before, inputs)) break;
    if (caption) return [textOf(caption)];
    text ??= normalizeText(wordsIn(before));
  }
  return [undefined, text];
}

/** Returns the node or its first descendant that matches. */
const find = (node: Node, selector: string) =>
  node instanceof Element && (node.matches(selector) ? node : node.querySelector(selector));

/** Leaves out whatever holds an input, since that also holds its options, its widget and its error message. */
function wordsIn(node: Node): string {
  if (node instanceof Text) return node.data;
  return find(node, `${inputs},script,style,[aria-haspopup]`) ? "" : wordsUnder(node);
}

const wordsUnder = (node: Node) => [...node.childNodes].map(wordsIn).join(" ");

export const textOf = (element?: Element | null) => normalizeText(element && wordsUnder(element));

function normalizeText(text?: string | null): string | undefined {
  // eslint-disable-next-line @typescript-eslint/prefer-nullish-coalescing -- an empty text is no text
  return text?.replace(/\s+/g, " ").trim().slice(0, maxTextLength) || undefined;
}
