export const en = {
  title: "GraphQL explorer",
  subtitle: "Runs on live data, with your permissions. Reads of personal data are logged, and nothing here is saved.",
  query: "Query",
  variables: "Variables",
  result: "Result",
  run: "Run",
  runNamed: "Run {{name}}",
  shortcuts: {
    run: "Ctrl+Enter runs the query. Its answer appears here.",
    complete: "Ctrl+Space suggests fields, and F8 goes to the next mistake.",
  },
  timing: "HTTP {{status}} · {{milliseconds, number}} ms",
  failures: {
    variables: 'The variables must be a JSON object, such as {"first": 5}.',
    network: "The server did not answer. If this was a mutation, check whether it took effect before you run it again.",
  },
  examples: {
    title: "Examples",
    viewer: "Who am I?",
    leads: "Latest browsers and their events",
    properties: "Properties and their refusals",
    discovery: "The discovery queue",
  },
  schema: {
    title: "Schema",
    search: "Search the schema",
    reload: "Reload the schema",
    deprecated: "Deprecated: {{reason}}",
    back: "Back",
    nothing: "Nothing in the schema matches.",
    more: "Showing the first {{shown}}. Type more to narrow the search.",
  },
  // CodeMirror looks up its own texts by their English wording.
  editorPhrases: {
    Completions: "Suggestions",
    Diagnostics: "Mistakes",
    "No diagnostics": "No mistakes",
    close: "Close",
    "Selection deleted": "Selection deleted",
  },
};
