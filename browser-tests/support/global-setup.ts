import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";

import { expect } from "@playwright/test";

import { startReviewer } from "./reviewer.ts";

const repository = path.resolve(import.meta.dirname, "../..");
export const binary = path.resolve(repository, process.env.CORTEX_BIN ?? "bin/cortex");
const portsNeeded = 11; // The last stays closed.

/** The tests start with no sample leads. */
export default function startEmptyCortex() {
  return startCortex(["--empty"]);
}

/**
 * Starts `cortex dev` with these flags outside the checkout, and returns the function that stops it.
 * With CORTEX_DEV_JSON set, the tests use the running system that it describes instead.
 */
export async function startCortex(flags: string[]): Promise<(() => Promise<void>) | undefined> {
  if (process.env.CORTEX_DEV_JSON) return undefined;

  if (!existsSync(binary)) throw new Error(`${binary} does not exist. Run \`make build\`, or set CORTEX_BIN.`);

  const folder = await mkdtemp(path.join(tmpdir(), "cortex-browser-"));
  await chmod(folder, 0o755); // Under root, PostgreSQL runs as another user and must reach its data.
  const data = path.join(folder, "data");
  const devJson = path.join(data, "dev.json");

  const reviewerUrl = await startReviewer();
  const port = await freePorts();
  const nowhere = `http://127.0.0.1:${port + portsNeeded - 1}`;
  const cortex = spawn(binary, ["dev", ...flags, "--data", data, "--port", String(port)], {
    cwd: folder,
    // A test's own server can be a CRM, and no test can reach a live ad platform.
    env: {
      ...process.env,
      CORTEX_OUTBOUND_ALLOWED_NETWORKS: "127.0.0.0/8",
      CORTEX_OUTBOUND_META_URL: nowhere,
      CORTEX_OUTBOUND_META_LEADS_URL: nowhere,
      CORTEX_OUTBOUND_META_SPEND_URL: nowhere,
      CORTEX_OUTBOUND_TIKTOK_URL: nowhere,
      CORTEX_OUTBOUND_GOOGLE_ADS_URL: nowhere,
      CORTEX_OUTBOUND_GA4_URL: nowhere,
      CORTEX_REVIEWER_URL: reviewerUrl,
      CORTEX_REVIEWER_MODEL: "local-reviewer",
      CORTEX_REVIEWER_API_KEY: "unused",
    },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  for (const stream of [cortex.stdout, cortex.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => (log += text));
  }
  const exit = once(cortex, "exit");
  const exited = () => cortex.exitCode !== null || cortex.signalCode !== null;

  try {
    await expect.poll(() => existsSync(devJson) || exited(), { timeout: 180_000 }).toBe(true);
    expect(exited()).toBe(false);
  } catch (cause) {
    cortex.kill("SIGTERM");
    await exit;
    throw new Error(`cortex dev did not become ready:\n${log}`, { cause });
  }
  process.env.CORTEX_DEV_JSON = devJson;

  return async () => {
    cortex.kill("SIGTERM");
    await expect.poll(exited, { message: "cortex dev stops on SIGTERM", timeout: 60_000 }).toBe(true);
    if (cortex.exitCode !== 0) {
      throw new Error(`cortex dev ended with ${String(cortex.exitCode ?? cortex.signalCode)}:\n${log}`);
    }
    expect(existsSync(devJson), "dev.json is left behind").toBe(false);
    await rm(folder, { recursive: true });
  };
}

/** Returns the first of a run of free ports, below the range that the kernel hands to outgoing connections. */
async function freePorts(): Promise<number> {
  for (let attempt = 0; attempt < 20; attempt++) {
    const first = randomInt(18_000, 19_900); // The Go tests, which may be running, have those below and above.
    const free = await Promise.all(Array.from({ length: portsNeeded }, (_, offset) => isFree(first + offset)));
    if (free.every(Boolean)) return first;
  }
  throw new Error(`Found no ${portsNeeded} free ports in a row.`);
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer();
    server.once("error", () => {
      resolve(false);
    });
    server.listen(port, "127.0.0.1", () => {
      server.close(() => {
        resolve(true);
      });
    });
  });
}
