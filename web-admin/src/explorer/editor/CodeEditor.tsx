import { isolateHistory } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { useStrings } from "../strings.ts";
import { appearance } from "./appearance.ts";
import { behaviour } from "./behaviour.ts";

/** Holds the extensions that follow the props, so that changing them keeps the text and its undo history. */
const settings = new Compartment();

/** Marks a change that came from the `value` prop, and not from the operator. */
const fromProps = Annotation.define<true>();

interface Props {
  label: string;
  className: string | undefined;
  /** Keep its identity between renders: each new value reconfigures the editor. */
  language: Extension;
  value: string;
  onChange: (value: string) => void;
  onCursorMove?: (offset: number) => void;
}

/** CodeMirror as a controlled input. Its text and undo history are in memory only, and go when it unmounts. */
export function CodeEditor({ label, className, language, value, onChange, onCursorMove }: Props) {
  const t = useStrings();
  const [firstValue] = useState(value);
  const container = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);

  const report = useEffectEvent(({ state, transactions, docChanged, selectionSet }: ViewUpdate) => {
    if (!docChanged && !selectionSet) return;
    if (transactions.some((transaction) => transaction.annotation(fromProps))) return;
    // React must have this text before the next key, which may be the one that runs it.
    flushSync(() => {
      onChange(state.doc.toString());
      onCursorMove?.(state.selection.main.head);
    });
  });

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of((update) => {
      report(update);
    });
    const view = new EditorView({
      parent: container.current ?? undefined,
      doc: firstValue,
      extensions: [behaviour, appearance, settings.of([]), listener],
    });
    editor.current = view;
    return () => {
      view.destroy();
    };
  }, [firstValue]);

  useLayoutEffect(() => {
    // The text is focusable anyway, but axe takes a scrolling area to be reachable only if it finds a tabindex.
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    const phrases = EditorState.phrases.of(t("editorPhrases", { returnObjects: true }));
    editor.current?.dispatch({ effects: settings.reconfigure([language, attributes, phrases]) });
  }, [label, language, t]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === value) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      selection: { anchor: 0 },
      // As a step of its own in the history, one undo brings back the text that an example replaced.
      annotations: [fromProps.of(true), isolateHistory.of("full")],
    });
  }, [value]);

  return <div ref={container} className={className} />;
}
