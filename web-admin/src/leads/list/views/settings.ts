import { defaultParseSearch, defaultStringifySearch } from "@tanstack/react-router";

import { type Filters, readFilters } from "../../filterKeys.ts";

/** A view's settings are the query of the page's address. Equal filters give equal settings. */
export function settingsOf(filters: Filters): string {
  return defaultStringifySearch(readFilters({ ...filters })).slice(1);
}

export function filtersOf(settings: string): Filters {
  return readFilters(defaultParseSearch(settings));
}
