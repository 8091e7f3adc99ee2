import { Button, Group, NavLink, Stack, TextInput } from "@mantine/core";
import { type SubmitEvent, useState } from "react";
import { useClient } from "urql";

import { useCan } from "../../session/viewer.ts";
import type { NamedPerson } from "../naming.ts";
import { PersonName } from "../PersonName.tsx";
import { useStrings } from "../strings.ts";
import { findPeople, type Search, type SearchPurpose } from "./find.ts";
import { FoundDetails, SearchOutcome } from "./results.tsx";

interface Props {
  purpose: SearchPurpose;
  /** Somebody to leave out of the results. */
  except?: string;
  choose: (person: NamedPerson) => void;
}

/** The term lives in this component's state and in the body of one request, never in an address. */
export function PersonSearch({ purpose, except, choose }: Props) {
  const t = useStrings();
  const client = useClient();
  const canSearch = useCan("leads.contacts.reveal");
  const [term, setTerm] = useState("");
  const [sending, setSending] = useState(false);
  const [answer, setAnswer] = useState<Search>();

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    setSending(true);
    setAnswer(await findPeople(client, term, purpose));
    setSending(false);
  }

  const people = answer?.people.filter(({ id }) => id !== except) ?? [];
  return (
    <Stack>
      <form role="search" onSubmit={(event) => void submit(event)}>
        <Group align="flex-end" gap="xs" wrap="nowrap">
          <TextInput
            flex={1}
            data-autofocus
            autoComplete="off"
            maxLength={200}
            label={t(canSearch ? "search.term" : "search.address")}
            description={canSearch && t("search.termWhy")}
            value={term}
            onChange={({ target }) => {
              setTerm(target.value);
            }}
          />
          <Button type="submit" disabled={!term.trim()} loading={sending}>
            {t("search.submit")}
          </Button>
        </Group>
      </form>
      {people.length > 0 && (
        <div role="group" aria-label={t("search.results")}>
          {people.map((person) => (
            <NavLink
              key={person.id}
              component="button"
              type="button"
              label={<PersonName person={person} incomplete={!!answer?.error} />}
              description={<FoundDetails person={person} />}
              onClick={() => {
                choose(person);
              }}
            />
          ))}
        </div>
      )}
      {answer && <SearchOutcome search={answer} shown={people.length} />}
    </Stack>
  );
}
