import { Client, fetchExchange, mapExchange } from "urql";

import { announceChange } from "./changes.ts";
import { problemOf } from "./errors.ts";

/**
 * The client has no cache, on purpose. An answer lives only as long as the screen that shows it, so every sight of
 * personal data is in the access log, and signing out leaves nothing behind.
 */
export function createGraphClient(onSignedOut: () => void): Client {
  return new Client({
    url: "/graphql",
    preferGetMethod: false, // Variables stay out of URLs.
    exchanges: [
      mapExchange({
        onResult({ operation }) {
          if (operation.kind === "mutation") announceChange();
        },
        onError(error) {
          if (problemOf(error) === "UNAUTHENTICATED") onSignedOut();
        },
      }),
      fetchExchange,
    ],
  });
}
