import { startCortex } from "../support/global-setup.ts";

export default function startCortexWithSampleLeads() {
  return startCortex([]);
}
