// The composition library reads the path of each `@link` with `URL.parse`, which neither the binary's interpreter nor
// the first releases of Node 20 have. Those addresses are always ours, since normalize.ts drops a subgraph's own.

function parse(address: string) {
  return { pathname: address.replace(/^https:\/\/[^/]+/, "") };
}

const host: { URL?: { parse?: unknown } } = globalThis;
host.URL ??= {};
host.URL.parse ??= parse;
