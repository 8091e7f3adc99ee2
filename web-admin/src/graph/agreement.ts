/** Says whether every field of an answer has the same value in a fuller one. Lists must match item for item. */
export function agrees(answer: unknown, fuller: unknown): boolean {
  if (!isObject(answer) || !isObject(fuller)) return answer === fuller;
  if (Array.isArray(answer) && answer.length !== fuller.length) return false;
  return Object.entries(answer).every(([key, value]) => agrees(value, fuller[key]));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
