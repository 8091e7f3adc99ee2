import { removeFromBacklog, saveToBacklog, loadBacklog } from "./backlog.ts";
import { backOff, isTemporary, post, warnOfRefusals, type Sender } from "./edge.ts";
import { leaving } from "./lifecycle.ts";
import { addPseudonyms } from "./pseudonyms.ts";
import { warn } from "./report.ts";
import { writeKey } from "./tag.ts";
import type { Tracked } from "./tracked.ts";

const maxBatchEvents = 100;
// Half of the browser's keepalive quota, so that a form always finds room.
const maxBytesInFlight = 32 * 1024;
const maxBytesQueued = 1024 * 1024;

interface Entry {
  tracked: Tracked;
  /** Counts the sender too, so a batch is never larger than its entries' sum. */
  bytes: number;
  sending?: boolean;
  /** Set when its batch was refused as a whole, to find which event was at fault. */
  alone?: boolean;
}

const queue = new Set<Entry>();
const unsaved: Tracked[] = [];
let bytesQueued = 0;
let bytesInFlight = 0;
let failures = 0;
let backingOff = false;

/** Sends the event, now or from a later page. A full queue keeps its oldest, which say where the visit came from. */
export function enqueue(tracked: Tracked): void {
  if (!addIfRoom(tracked)) return;
  unsaved.push(tracked);
  if (unsaved.length === 1) {
    queueMicrotask(() => {
      saveToBacklog(unsaved.splice(0));
      flush();
    });
  }
}

export function sendBacklog(): void {
  loadBacklog().forEach(addIfRoom);
  flush();
}

function addIfRoom(tracked: Tracked): boolean {
  const bytes = new TextEncoder().encode(JSON.stringify(tracked)).length;
  const fits = bytesQueued + bytes <= maxBytesQueued;
  if (fits) {
    queue.add({ tracked, bytes });
    bytesQueued += bytes;
  } else {
    warn("the queue is full");
  }
  return fits;
}

/** One request at a time keeps events in order, but a page that is leaving cannot wait for an answer. */
export function flush(): void {
  while (!backingOff && (bytesInFlight === 0 || leaving)) {
    const batch = nextBatch();
    if (!batch[0]) return;
    void send(batch[0].tracked[0], batch);
  }
}

function nextBatch(): Entry[] {
  const batch: Entry[] = [];
  let bytes = bytesInFlight;
  for (const entry of queue) {
    if (entry.sending) continue;
    const [first] = batch;
    // An event larger than the whole allowance goes once nothing else is on its way.
    if (bytes > 0 && bytes + entry.bytes > maxBytesInFlight) break;
    if (first && (first.alone || batch.length === maxBatchEvents || senderOf(first) !== senderOf(entry))) break;
    batch.push(entry);
    bytes += entry.bytes;
  }
  return batch;
}

const senderOf = ({ tracked }: Entry) => JSON.stringify(tracked[0]);

async function send(sender: Sender, batch: Entry[]): Promise<void> {
  const body = { ...sender, events: batch.map(({ tracked }) => tracked[1]) };
  setSending(batch, true);
  const answer = await post("collect", body, bytesInFlight <= maxBytesInFlight);
  setSending(batch, false);

  if (isTemporary(answer)) {
    backingOff = true;
    await backOff(failures, answer);
    failures++;
    backingOff = false;
  } else if (batch.length > 1 && answer.accepted === undefined && [400, 413, 422].includes(answer.status)) {
    for (const entry of batch) entry.alone = true;
  } else {
    failures = 0;
    if (answer.status !== 200) warnOfRefusals("events", answer);
    // What another page left unsent may belong to another property.
    if (sender.write_key === writeKey) addPseudonyms(answer.pseudonyms);
    for (const entry of batch) {
      queue.delete(entry);
      bytesQueued -= entry.bytes;
      removeFromBacklog(entry.tracked);
    }
  }
  flush();
}

function setSending(batch: Entry[], sending: boolean): void {
  for (const entry of batch) {
    entry.sending = sending;
    bytesInFlight += sending ? entry.bytes : -entry.bytes;
  }
}
