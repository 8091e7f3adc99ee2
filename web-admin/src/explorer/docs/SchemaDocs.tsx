import { ActionIcon, Button, Group, Paper, Text, TextInput, Title } from "@mantine/core";
import { IconRefresh, IconSearch } from "@tabler/icons-react";
import { type GraphQLSchema, isAbstractType } from "graphql";

import { Failed, Loading } from "../../ui/states.tsx";
import classes from "../explorer.module.css";
import type { LiveSchema } from "../schema.ts";
import { useStrings } from "../strings.ts";
import { Description, Entry, Signature, TypeLink } from "./entries.tsx";
import { membersOf, search } from "./members.ts";
import type { DocsNavigation } from "./navigation.ts";

const maxMatches = 50;

export function SchemaDocs({ live, navigation }: { live: LiveSchema; navigation: DocsNavigation }) {
  const t = useStrings();
  const { schema, error, fetching, reload } = live;
  const { term, setTerm, typeName, open } = navigation;
  const Content = term.trim() ? Matches : TypeDocs;

  return (
    <Paper component="section" className={classes.pane} aria-label={t("schema.title")}>
      <div className={classes.bar}>
        <Title order={2} fz="sm">
          {t("schema.title")}
        </Title>
        <Group gap="xs" className={classes.code} fw={400}>
          <TypeLink name="Query" open={open} />
          <TypeLink name="Mutation" open={open} />
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={t("schema.reload")}
            title={t("schema.reload")}
            aria-busy={fetching}
            onClick={() => {
              reload();
            }}
          >
            <IconRefresh size={16} aria-hidden />
          </ActionIcon>
        </Group>
      </div>
      <TextInput
        type="search"
        size="xs"
        m="sm"
        autoComplete="off"
        aria-label={t("schema.search")}
        placeholder={t("schema.search")}
        leftSection={<IconSearch size={14} aria-hidden />}
        value={term}
        onChange={(event) => {
          setTerm(event.target.value);
        }}
      />
      <div key={`${typeName} ${term}`} className={classes.docs} tabIndex={0}>
        {!schema && (error ? <Failed error={error} retry={reload} /> : <Loading />)}
        {schema && <Content schema={schema} navigation={navigation} />}
      </div>
    </Paper>
  );
}

interface ContentProps {
  schema: GraphQLSchema;
  navigation: DocsNavigation;
}

function TypeDocs({ schema, navigation: { typeName, open, back, canGoBack } }: ContentProps) {
  const t = useStrings();
  const type = schema.getType(typeName); // It is missing if its service has left the graph since it was opened.
  const members = type ? membersOf(type) : [];
  const possibleTypes = isAbstractType(type) ? schema.getPossibleTypes(type) : [];
  return (
    <>
      <Group justify="space-between" mb={4}>
        <Title order={3}>{typeName}</Title>
        {canGoBack && (
          <Button variant="default" size="compact-xs" onClick={back}>
            {t("schema.back")}
          </Button>
        )}
      </Group>
      <Description text={type?.description} />
      <ul>
        {members.map((member) => (
          <Entry key={member.name} subject={member}>
            <Signature member={member} open={open} />
          </Entry>
        ))}
        {possibleTypes.map((possible) => (
          <Entry key={possible.name} subject={possible}>
            ... on <TypeLink name={possible.name} open={open} />
          </Entry>
        ))}
      </ul>
    </>
  );
}

function Matches({ schema, navigation: { term, open } }: ContentProps) {
  const t = useStrings();
  const matches = search(schema, term);
  return (
    <>
      <ul>
        {matches.slice(0, maxMatches).map(({ type, member }) => (
          <Entry key={`${type.name}.${member?.name ?? ""}`} subject={member ?? type}>
            <TypeLink name={type.name} open={open} />
            {member && (
              <>
                .<Signature member={member} open={open} />
              </>
            )}
          </Entry>
        ))}
      </ul>
      <Text role="status" size="xs" c="dimmed">
        {matches.length === 0 && t("schema.nothing")}
        {matches.length > maxMatches && t("schema.more", { shown: maxMatches })}
      </Text>
    </>
  );
}
