// A submission holds personal data, so it waits in memory and never in the browser's storage.

import { pushLeadEvent } from "./datalayer.ts";
import {
  backOff,
  isTemporary,
  occurrence,
  post,
  sender,
  warnOfRefusals,
  type Occurrence,
  type Refusal,
  type Sender,
} from "./edge.ts";
import { track } from "./events.ts";
import { answersIn, type Field } from "./fields.ts";
import { announceEventId, tagCookies } from "./pixels.ts";
import type { Shape } from "./shape.ts";

/** How long the same answers count as a double click, once the edge has them. */
export const repeatMs = 10_000;
/** One or two failures pass too quickly to trouble the visitor with. */
const quietFailures = 2;

export interface Submission extends Sender, Occurrence {
  fields: Field[];
  cookies?: string[];
}

export interface Receipt {
  submissionId: string;
  /** The fields that the edge did not keep. It kept the rest. */
  refused: Refusal[];
}

export interface Failure {
  status: number;
  /** While true, the SDK is still trying, and an acknowledgement may follow. */
  retrying: boolean;
}

interface Delivery {
  receipt: Promise<Receipt>;
  underWay: boolean;
}

const deliveries = new Map<string, Delivery>();

export function newSubmission(fields: Field[], sourceRef?: string, id?: string): Submission {
  return { ...sender(), ...occurrence(sourceRef, id), fields, cookies: tagCookies() };
}

/**
 * The id of a form that was just read on a click. Its page may report it with cortex.submit
 * too. That call takes the id from here, so the edge counts the two as one.
 */
export const clickedIds: string[] = [];

const signatureOf = ({ fields, source_ref, consent }: Submission) =>
  JSON.stringify([answersIn(fields), source_ref, consent]);

export function isUnderWay(submission: Submission): boolean {
  return !!deliveries.get(signatureOf(submission))?.underWay;
}

/**
 * Resolves once the edge has the lead, and rejects if the edge refuses it. Through an outage
 * it keeps trying for as long as the page lives. A repeat gets the first one's receipt.
 */
export function deliver(
  submission: Submission,
  shape?: Shape,
  onFailure?: (failure: Failure) => void,
): Promise<Receipt> {
  const signature = signatureOf(submission);
  const earlier = deliveries.get(signature);
  if (earlier) return earlier.receipt;

  const delivery = { receipt: send(submission, shape, onFailure), underWay: true };
  const forget = () => deliveries.delete(signature);
  deliveries.set(signature, delivery);
  delivery.receipt.then(() => {
    delivery.underWay = false;
    setTimeout(forget, repeatMs);
  }, forget);
  return delivery.receipt;
}

async function send(submission: Submission, shape?: Shape, onFailure?: (failure: Failure) => void): Promise<Receipt> {
  // Queued like any event, so the loss is known even if the tab closes before a retry succeeds.
  const reportError = (code: "network" | "timeout" | "rejected") => {
    track("form_error", { error_code: code, ...shape }, submission.source_ref);
  };

  announceEventId(submission.client_event_id);
  for (let failures = 0; ; failures++) {
    const answer = await post("forms", submission);
    const { status, submission_id: submissionId, refused = [] } = answer;
    if (isTemporary(answer)) {
      if (failures === 0) reportError(answer.timedOut ? "timeout" : "network");
      if (failures >= quietFailures) onFailure?.({ status, retrying: true });
      await backOff(failures, answer);
      continue;
    }

    if (status !== 200) warnOfRefusals("a form", answer);
    if (submissionId) {
      pushLeadEvent(submissionId, submission.source_ref);
      return { submissionId, refused };
    }
    reportError("rejected");
    onFailure?.({ status, retrying: false });
    throw new Error(`cortex: the edge refused the form with ${status}`);
  }
}
