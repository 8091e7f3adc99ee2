import { redact } from "./personal.ts";
import { safely } from "./report.ts";

const pushedIds = new Set<string>();

/** Tells Google Tag Manager of a lead, once however often the edge acknowledges it. Every tag can read this. */
export function pushLeadEvent(submissionId: string, sourceRef = ""): void {
  if (pushedIds.has(submissionId)) return;
  pushedIds.add(submissionId);
  safely(() => {
    const event = { event: "cortex_lead", cortex_submission_id: submissionId, cortex_form: redact(sourceRef) };
    (window.dataLayer ??= []).push(event);
  });
}
