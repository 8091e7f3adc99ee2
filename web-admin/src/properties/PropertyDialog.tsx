import { NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Navigate } from "@tanstack/react-router";
import { useState } from "react";

import { FormDialog } from "../editing/dialogs.tsx";
import type { ResultOf } from "../graph/graphql.ts";
import { CreateProperty, type Property, UpdateProperty } from "./queries.ts";
import { useStrings } from "./strings.ts";

const policies = ["AUTO", "ON", "OFF"] as const;

/** Spaces part only what looks like several addresses, so that a sentence is refused whole. */
function splitOrigins(typed: string): string[] {
  return typed.split(/[\n,;]/).flatMap((line) => {
    const parts = line.trim().split(/\s+/);
    return parts.every((part) => /[.:]/.test(part)) ? parts : [line];
  });
}

/** Without a property it creates one, and opens its page. */
export function PropertyDialog({ property }: { property?: Property }) {
  const t = useStrings();
  const [name, setName] = useInputState(property?.name ?? "");
  const [origins, setOrigins] = useInputState(property?.origins.join("\n") ?? "");
  const [tools, setTools] = useInputState(property?.tools.join(", ") ?? "");
  const [browserPurchase, setBrowserPurchase] = useInputState<Property["browserPurchase"]>(
    property?.browserPurchase ?? "AUTO",
  );
  const [links, setLinks] = useState(new Map(property?.toolLinks.map(({ tool, url }) => [tool, url])));
  const toolNames = [...new Set(tools.split(/[,;]/).map((tool) => tool.trim().toLowerCase()))].filter(Boolean);
  const toolLinks = toolNames.map((tool) => ({ tool, url: links.get(tool) ?? "" }));
  const input = { name, origins: splitOrigins(origins), tools: toolNames, toolLinks, browserPurchase };

  return (
    <FormDialog<ResultOf<typeof CreateProperty>>
      title={t(property ? "editTitle" : "create")}
      size="lg"
      action={property ? undefined : t("form.create")}
      send={(client) =>
        property
          ? client.mutation(UpdateProperty, { id: property.id, version: property.version, input })
          : client.mutation(CreateProperty, { input })
      }
      outcome={
        property
          ? undefined
          : ({ saved }) => <Navigate to="/properties/$propertyId" params={{ propertyId: saved.id }} />
      }
    >
      <TextInput label={t("form.name")} value={name} onChange={setName} required withAsterisk={false} data-autofocus />
      <Textarea
        label={t("form.origins")}
        description={t("form.originsWhy")}
        placeholder="https://vestibular.example.edu.br"
        rows={4}
        spellCheck={false}
        autoCapitalize="none"
        value={origins}
        onChange={setOrigins}
      />
      <TextInput label={t("form.tools")} description={t("form.toolsWhy")} value={tools} onChange={setTools} />
      {toolLinks.map(({ tool, url }) => (
        <TextInput
          key={tool}
          label={t("form.toolLink", { tool })}
          description={t("form.toolLinkWhy")}
          inputMode="url"
          value={url}
          onChange={(event) => {
            setLinks(new Map(links).set(tool, event.currentTarget.value));
          }}
        />
      ))}
      <NativeSelect
        label={t("form.purchases")}
        description={t("form.purchasesWhy")}
        data={policies.map((value) => ({ value, label: t(`form.policies.${value}`) }))}
        value={browserPurchase}
        onChange={setBrowserPurchase}
      />
    </FormDialog>
  );
}
