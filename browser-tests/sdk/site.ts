import { type APIRequestContext, expect, type Page, test as base } from "@playwright/test";
import { createServer } from "node:http";

import { signIn } from "../support/graph.ts";
import { listen, stop } from "../support/servers.ts";
import { system } from "../support/system.ts";
import { Network } from "./network.ts";
import { type Lead, leadsOf, openProperty, tenant } from "./records.ts";

declare global {
  /** The SDK as docs/integrating/sdk.md describes it. */
  const cortex: {
    track(type: string, metadata?: object): void;
    updateConsent(choice: object): void;
    onPseudonym(tool: string, callback: (pseudonym: string) => void): void;
    submit(fields: object, sourceRef?: string): Promise<{ submissionId: string }>;
  };
}

/** A tagged site with a property of its own, which lists the tool "clarity". */
interface Site {
  origin: string;
  /** The same pages under a name that browsers do not trust. The browser must be told to resolve it. */
  plainHttpOrigin: string;
  propertyId: string;
  formHook: string;
  tag: (attributes?: string) => string;
  /** Serves the HTML at the path and returns its address. Any other path is an empty, tagged page. */
  serve: (path: string, html: string) => string;
  leads: () => Promise<Lead[]>;
  /** Oldest first, without the markers of `drain`. */
  events: (type: string) => Promise<Lead["events"]["nodes"]>;
  submissions: () => Promise<Lead["submissions"]["nodes"]>;
}

/** The collector's cookie travels only within its own site. */
const placements = ["the page's site", "another site"] as const;

/** Firefox reports these notes of its console's as errors of the page, though nothing was thrown. */
const firefoxNotes = /CORS request did not succeed|has been rejected because it is in a cross-site context/;

interface Fixtures {
  collectorOn: (typeof placements)[number];
  fieldMap: Record<string, string>;
  network: Network;
  site: Site;
  /** What the SDK wrote to the console. */
  warnings: string[];
}

export const test = base.extend<Fixtures, { admin: APIRequestContext }>({
  admin: [
    async ({ playwright }, use) => {
      const admin = await playwright.request.newContext({ extraHTTPHeaders: { Origin: system().gateway } });
      await signIn(admin, tenant().admin);
      await use(admin);
      await admin.dispose();
    },
    { scope: "worker" },
  ],

  collectorOn: ["another site", { option: true }],

  fieldMap: [{}, { option: true }],

  network: async ({ context }, use) => {
    const network = new Network(system().edge);
    const uncaught: Error[] = [];
    context.on("weberror", (error) => {
      if (!firefoxNotes.test(String(error.error()))) uncaught.push(error.error());
    });
    await use(network);
    stop(network.server);
    expect(uncaught, "errors that reached the page").toEqual([]);
  },

  site: async ({ admin, network, collectorOn, fieldMap }, use) => {
    const pages = new Map<string, string>();
    const server = createServer(({ url = "" }, response) => {
      const html = pages.get(url.replace(/\?.*/, "")) ?? tag();
      response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(`<!doctype html>${html}`);
    });
    const [port, collectorPort] = await Promise.all([listen(server), listen(network.server)]);
    const origins = {
      origin: `http://${collectorOn === "another site" ? "localhost" : "127.0.0.1"}:${port}`,
      plainHttpOrigin: `http://vestibular.test:${port}`,
    };
    const mappings = Object.entries(fieldMap).map(([field, target]) => ({ field, target }));
    const property = await openProperty(admin, Object.values(origins), mappings);
    const tag = (attributes = "") =>
      `<script async src="http://127.0.0.1:${collectorPort}/sdk.js" data-write-key="${property.writeKey}" ${attributes}></script>`;
    const leads = () => leadsOf(property);

    await use({
      ...origins,
      propertyId: property.id,
      formHook: property.formHook,
      tag,
      leads,
      serve: (path, html) => {
        pages.set(path, html);
        return origins.origin + path;
      },
      events: async (type) =>
        (await leads())
          .flatMap(({ events }) => events.nodes.toReversed())
          .filter((event) => event.type === type && !event.metadata?.marker),
      submissions: async () => (await leads()).flatMap(({ submissions }) => submissions.nodes.toReversed()),
    });
    stop(server);
  },

  warnings: async ({ context }, use) => {
    const warnings: string[] = [];
    context.on("console", (message) => {
      if (message.text().startsWith("cortex:")) warnings.push(message.text());
    });
    await use(warnings);
  },
});

/** Declares a test twice: with the collector on the page's site, and on another. */
export function testBothWays(title: string, body: Parameters<typeof test>[2]): void {
  for (const collectorOn of placements) {
    test.describe(`with the collector on ${collectorOn}`, () => {
      test.use({ collectorOn });
      test(title, body);
    });
  }
}

/** Returns once the edge has all that the page has tracked: events go in order, so it waits for one more. */
export async function drain(page: Page, site: Site): Promise<void> {
  const marker = crypto.randomUUID().replace(/\d/g, "x");
  await page.evaluate((marker) => {
    cortex.track("doc_read", { marker });
  }, marker);
  const markers = async () =>
    (await site.leads()).flatMap(({ events }) => events.nodes.map((event) => event.metadata?.marker));
  await expect.poll(markers, { intervals: [300, 100] }).toContain(marker);
}

/** Everything that the page's origin has stored, as one text. */
export function stored(page: Page): Promise<string> {
  return page.evaluate(async () =>
    JSON.stringify([
      Object.entries(localStorage),
      Object.entries(sessionStorage),
      document.cookie,
      await indexedDB.databases(),
    ]),
  );
}

export function backlogSize(page: Page): Promise<number> {
  return page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("cortex:event:")).length);
}
