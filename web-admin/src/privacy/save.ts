import { saveFile } from "../ui/save.ts";

/** Saves evidence as JSON, with when and for which institution it was drawn up. */
export function saveEvidence(name: string, tenant: { id: string; name: string }, content: object) {
  const evidence = { generatedAt: new Date().toISOString(), tenant: { id: tenant.id, name: tenant.name }, ...content };
  saveFile(`${name}.json`, "application/json", [JSON.stringify(evidence, null, 2)]);
}
