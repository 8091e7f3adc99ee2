import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// Every colour is one of the panel's variables, so the editors follow its light and dark themes.
const text = "var(--mantine-color-text)";
const dimmed = "var(--mantine-color-dimmed)";
const surface = "var(--mantine-color-body)";
const border = "1px solid var(--mantine-color-default-border)";
const indigo = "var(--mantine-color-indigo-light-color)";
const indigoTint = "var(--mantine-color-indigo-light)";
const orange = "var(--mantine-color-orange-light-color)";
const red = "var(--mantine-color-red-light-color)";
const teal = "var(--mantine-color-teal-light-color)";

const syntaxColours = HighlightStyle.define([
  { tag: tags.keyword, color: red },
  { tag: tags.propertyName, color: indigo },
  { tag: [tags.variableName, tags.attributeName, tags.modifier], color: orange },
  { tag: [tags.string, tags.number, tags.bool, tags.null, tags.special(tags.name)], color: teal },
  { tag: [tags.comment, tags.punctuation], color: dimmed },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--mantine-font-size-xs)" },
  "&.cm-focused": { outline: "2px solid var(--mantine-primary-color-filled)", outlineOffset: "-2px" },
  ".cm-scroller": { margin: "2px", fontFamily: "var(--mantine-font-family-monospace)", lineHeight: "1.6" },
  ".cm-content": { paddingBlock: "0.625rem", caretColor: text },
  ".cm-gutters": { border: "none", backgroundColor: surface, color: dimmed },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: indigoTint },

  // CodeMirror draws its underlines with data: images, which the Content-Security-Policy refuses.
  ".cm-lintRange": { backgroundImage: "none", textDecoration: `underline wavy ${orange}` },
  ".cm-lintRange-error": { textDecorationColor: "var(--mantine-color-red-6)" },
  ".cm-lintRange-active": { backgroundColor: indigoTint },

  ".cm-tooltip": { maxWidth: "24rem", border, backgroundColor: surface, boxShadow: "var(--mantine-shadow-md)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mantine-font-family-monospace)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0.25rem 0.5rem" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { backgroundColor: indigoTint, color: indigo },
  ".cm-completionDetail": { fontStyle: "normal", color: dimmed },

  ".cm-panels": { backgroundColor: surface, color: text },
  ".cm-panels-bottom": { borderTop: border },
  ".cm-panel.cm-panel-lint ul [aria-selected], .cm-panel.cm-panel-lint ul:focus [aria-selected]": {
    backgroundColor: indigoTint,
    color: indigo,
  },
});

export const appearance = [theme, syntaxHighlighting(syntaxColours)];
