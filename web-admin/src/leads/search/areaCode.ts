/** A Brazilian landline has eight digits. A mobile has nine and begins with 9, or is written as it was before that. */
const localNumber = /^(\+55)?(9\d{8}|[2-9]\d{7})$/;

/** Says whether a term looks like a phone without its area code, which no stored phone can match. */
export function lacksAreaCode(term: string): boolean {
  return localNumber.test(term.replace(/[\s().\p{Pd}]/gu, ""));
}
