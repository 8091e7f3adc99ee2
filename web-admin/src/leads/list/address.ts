import { useNavigate } from "@tanstack/react-router";

import { filterKeys, type Filters } from "../filterKeys.ts";

/** Returns a function that puts filters in the address, in place of all that are there, and goes to the first page. */
export function useSetFilters(): (filters: Filters) => void {
  const navigate = useNavigate();
  return (filters) => {
    // The route keeps any filter that is not named, so an empty one is named as undefined.
    const search = Object.fromEntries(filterKeys.map((key) => [key, filters[key]]));
    void navigate({ to: ".", search, resetScroll: false });
  };
}
