import { useCallback, useState } from "react";

/** What the schema's pane shows: a search, or the last of the types that were opened. */
export function useDocsNavigation() {
  const [term, setTerm] = useState("");
  const [trail, setTrail] = useState(["Query"]);

  const open = useCallback((typeName: string) => {
    setTerm("");
    setTrail((opened) => (opened.at(-1) === typeName ? opened : [...opened, typeName]));
  }, []);

  function back() {
    setTrail(trail.slice(0, -1));
  }

  return { term, setTerm, typeName: trail.at(-1) ?? "Query", open, back, canGoBack: trail.length > 1 };
}

export type DocsNavigation = ReturnType<typeof useDocsNavigation>;
