import { json, jsonParseLinter } from "@codemirror/lang-json";
import { linter } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { graphql } from "cm6-graphql";
import type { GraphQLSchema } from "graphql";

/** Completes and checks a query in the browser, with no request. Without a schema it only colours the text. */
export function queryLanguage(schema: GraphQLSchema | undefined, showType: (name: string) => void): Extension {
  return graphql(schema, {
    onShowInDocs(_field, type) {
      // The type comes as it is written, such as [Lead!]!.
      if (type) showType(type.replace(/[[\]!]/g, ""));
    },
  });
}

const findJsonErrors = jsonParseLinter();

/** JSON, in which a blank text is no error. */
export const variablesLanguage: Extension = [
  json(),
  linter((view) => (view.state.doc.toString().trim() ? findJsonErrors(view) : [])),
];
