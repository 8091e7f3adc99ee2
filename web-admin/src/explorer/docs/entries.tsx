import { Anchor, Text } from "@mantine/core";
import {
  astFromValue,
  type GraphQLArgument,
  type GraphQLNamedType,
  type GraphQLType,
  isListType,
  isNonNullType,
  print,
} from "graphql";
import type { ReactNode } from "react";

import classes from "../explorer.module.css";
import { useStrings } from "../strings.ts";
import type { Member } from "./members.ts";

export interface Opens {
  open: (typeName: string) => void;
}

/** A line of the schema, above what the schema says about it. */
export function Entry({ subject, children }: { subject: GraphQLNamedType | Member; children: ReactNode }) {
  const t = useStrings();
  const reason = "deprecationReason" in subject ? subject.deprecationReason : undefined;
  return (
    <li>
      <div className={classes.code}>{children}</div>
      <Description text={subject.description} />
      {reason && <Description text={t("schema.deprecated", { reason })} />}
    </li>
  );
}

/** Outside services write descriptions too, so the only Markdown that is rendered is code between backticks. */
export function Description({ text }: { text: string | null | undefined }) {
  if (!text) return null;
  return (
    <Text size="xs" c="dimmed" my={2}>
      {text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </Text>
  );
}

export function Signature({ member, open }: Opens & { member: Member }) {
  return (
    <>
      <b>{member.name}</b>
      {"args" in member && <Arguments args={member.args} open={open} />}
      {"type" in member && (
        <>
          : <TypeReference type={member.type} open={open} />
        </>
      )}
      {"defaultValue" in member && <DefaultValue input={member} />}
    </>
  );
}

function Arguments({ args, open }: Opens & { args: readonly GraphQLArgument[] }) {
  if (args.length === 0) return null;
  return (
    <>
      (
      {args.map((argument) => (
        <Text key={argument.name} component="div" inherit pl="sm">
          {argument.name}: <TypeReference type={argument.type} open={open} />
          <DefaultValue input={argument} />
        </Text>
      ))}
      )
    </>
  );
}

function DefaultValue({ input }: { input: Pick<GraphQLArgument, "type" | "defaultValue"> }) {
  const literal = printDefault(input);
  return literal && ` = ${literal}`;
}

function printDefault({ type, defaultValue }: Pick<GraphQLArgument, "type" | "defaultValue">): string | null {
  try {
    const literal = astFromValue(defaultValue, type);
    return literal ? print(literal) : null;
  } catch {
    return JSON.stringify(defaultValue); // A custom scalar's default may be an object, which astFromValue refuses.
  }
}

function TypeReference({ type, open }: Opens & { type: GraphQLType }) {
  if (isListType(type)) {
    return (
      <>
        [<TypeReference type={type.ofType} open={open} />]
      </>
    );
  }
  if (isNonNullType(type)) {
    return (
      <>
        <TypeReference type={type.ofType} open={open} />!
      </>
    );
  }
  return <TypeLink name={type.name} open={open} />;
}

export function TypeLink({ name, open }: Opens & { name: string }) {
  return (
    <Anchor
      component="button"
      type="button"
      inherit
      onClick={() => {
        open(name);
      }}
    >
      {name}
    </Anchor>
  );
}
