import type { Form } from "./containers.ts";
import { controlsOf, isChoice } from "./controls.ts";
import { evidenceOf, type Evidence } from "./evidence.ts";
import { readField } from "./fields.ts";
import { breaksConstraint, isMarked } from "./validity.ts";

interface FieldShape {
  state: "filled" | "empty" | "invalid";
  length_bucket?: "1-5" | "6-20" | "20+";
}

/** How far each field has been filled in. It never holds a value, a part of one or an exact length. */
export interface Shape {
  form_fields: Record<string, FieldShape>;
  /** What the edge needs to tell which field "input_1" is. It stores none of it. */
  form_evidence: Record<string, Evidence>;
}

/** A required field that is blank counts as invalid only once the visitor has tried to send the form. */
export function shapeOf(form: Form, tried?: boolean): Shape {
  const shape: Shape = { form_fields: {}, form_evidence: {} };
  controlsOf(form).forEach((controls, place) => {
    const field = readField(controls, form);
    if (field.hidden || field.withheld) return;
    const key = field.name || place;
    const length = field.values[0]?.length;
    const invalid = (length ?? tried) && (breaksConstraint(controls) || isMarked(controls));
    shape.form_evidence[key] = evidenceOf(controls, form);
    shape.form_fields[key] = {
      state: invalid ? "invalid" : length ? "filled" : "empty",
      // The length of a choice would tell which one it is.
      length_bucket: length && !isChoice(controls[0]) ? bucketOf(length) : undefined,
    };
  });
  return shape;
}

const bucketOf = (length: number) => (length > 20 ? "20+" : length > 5 ? "6-20" : "1-5");
