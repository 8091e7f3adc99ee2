const maxCausesShown = 10;

/** A fault in the schemas, as opposed to one in this code. Its message is for whoever wrote them. */
export class Refusal extends Error {
  constructor(causes: string[]) {
    const distinct = [...new Set(causes)];
    const shown = distinct.slice(0, maxCausesShown);
    if (distinct.length > shown.length) {
      shown.push(`and ${distinct.length - shown.length} more`);
    }
    super(shown.join("\n"));
  }
}

export function refuseIfAny(causes: string[]): void {
  if (causes.length > 0) {
    throw new Refusal(causes);
  }
}
