import { Button, Code, CopyButton, Group, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";

import { useCan, useViewer } from "../session/viewer.ts";
import { Card } from "../ui/Card.tsx";
import { InstallCheck } from "./InstallCheck.tsx";
import classes from "./properties.module.css";
import type { Property } from "./queries.ts";
import { abbreviate, currentKey } from "./rotation.ts";
import { useStrings } from "./strings.ts";

export function Install({ property }: { property: Property }) {
  const t = useStrings();
  const { edgeUrl } = useViewer();
  const writeKey = currentKey(property.keys, "WRITE_KEY");
  const hook = useCan("capture.properties.manage") && currentKey(property.keys, "FORM_HOOK");

  return (
    <div className={classes.columns}>
      <Stack>
        {writeKey && (
          <Snippet
            title={t("install.script")}
            why={t("install.scriptWhy")}
            text={`<script async src="${edgeUrl}/sdk.js"\n  data-write-key="${writeKey.value}"\n  data-forms="all"></script>`}
          />
        )}
        {hook && (
          <Snippet
            title={t("install.webhook")}
            why={t("install.webhookWhy")}
            text={`${edgeUrl}/hooks/forms/${hook.value}`}
            masked={`${edgeUrl}/hooks/forms/${abbreviate(hook)}`}
          />
        )}
      </Stack>
      <InstallCheck propertyId={property.id} />
    </div>
  );
}

interface SnippetProps {
  title: string;
  why: string;
  text: string;
  /** Stands in for a secret until the operator asks to see it. */
  masked?: string;
}

function Snippet({ title, why, text, masked }: SnippetProps) {
  const t = useStrings();
  const [shown, { toggle }] = useDisclosure();
  return (
    <Card title={title} why={why}>
      <Code block className={classes.code}>
        {shown ? text : (masked ?? text)}
      </Code>
      <Group gap="xs" mt="sm">
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <Button
              variant="default"
              size="xs"
              leftSection={copied ? <IconCheck size={14} aria-hidden /> : <IconCopy size={14} aria-hidden />}
              onClick={copy}
            >
              {t(copied ? "copied" : "copy")}
            </Button>
          )}
        </CopyButton>
        {masked && (
          <Button variant="default" size="xs" onClick={toggle}>
            {t(shown ? "hide" : "show")}
          </Button>
        )}
      </Group>
    </Card>
  );
}
