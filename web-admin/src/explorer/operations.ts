import { Kind, type OperationDefinitionNode, parse } from "graphql";

/**
 * Names the operation under the cursor, when the text has several. It never guesses: anywhere else it names none, and
 * the gateway then refuses to choose between them.
 */
export function operationAt(text: string, cursor: number): string | undefined {
  const operations = parseOperations(text);
  if (operations.length < 2) return undefined;
  const operation = operations.find(({ loc }) => loc && loc.start <= cursor && cursor <= loc.end);
  return operation?.name?.value;
}

function parseOperations(text: string): OperationDefinitionNode[] {
  try {
    return parse(text).definitions.filter((definition) => definition.kind === Kind.OPERATION_DEFINITION);
  } catch {
    return []; // The editor marks the syntax error.
  }
}
