import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { keymap, lineNumbers } from "@codemirror/view";

/** How both editors respond to typing. Tab does not indent, so the keyboard can always leave them. */
export const behaviour = [
  lineNumbers(),
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ icons: false }),
  keymap.of([
    // The page runs the query on this key. Left to itself, CodeMirror would also insert a line.
    { key: "Mod-Enter", run: () => true },
    { key: "Tab", run: acceptCompletion },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...lintKeymap,
  ]),
];
