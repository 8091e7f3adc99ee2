import { Loader, Modal, Stack, Text, TextInput } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { IconSearch, IconUser } from "@tabler/icons-react";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useEffect, useId, useState } from "react";
import { useTranslation } from "react-i18next";
import { useClient } from "urql";

import { PersonName } from "../../leads/PersonName.tsx";
import { findPeople, type Search } from "../../leads/search/find.ts";
import { FoundDetails, SearchOutcome } from "../../leads/search/results.tsx";
import { useCan } from "../../session/viewer.ts";
import { AreaIcon } from "../AreaIcon.tsx";
import { useDestinations } from "./destinations.ts";
import { matches } from "./matching.ts";
import classes from "./Palette.module.css";
import { useStrings } from "./strings.ts";

interface Option {
  key: string;
  icon: ReactNode;
  label: ReactNode;
  detail: ReactNode;
  choose: () => void;
}

/** Finds pages as the operator types. It searches for people only when told to, since each search is logged. */
export default function Palette({ close, onNavigate }: { close: () => void; onNavigate: () => void }) {
  const t = useStrings();
  const title = useTranslation("menu").t("palette");
  const client = useClient();
  const navigate = useNavigate();
  const destinations = useDestinations();
  const seesLeads = useCan("leads.list.read");
  const canSearch = useCan("leads.contacts.reveal") && seesLeads;
  const [typed, setTyped] = useState("");
  const [searching, setSearching] = useState(false);
  const [answer, setAnswer] = useState<Search>();
  const [place, setPlace] = useState(0);
  const [opener] = useState(document.activeElement);
  const listId = useId();

  const term = typed.trim();
  const search = answer?.term === term ? answer : undefined;

  function dismiss() {
    close();
    if (opener instanceof HTMLElement) opener.focus();
  }

  const goTo = (to: string) => () => {
    close();
    onNavigate();
    void navigate({ to });
  };

  async function searchPeople() {
    if (searching) return;
    setSearching(true);
    setAnswer(await findPeople(client, term, "CONTACT"));
    setSearching(false);
    setPlace(0);
  }

  const people = (search?.people ?? []).map((person): Option => ({
    key: person.id,
    icon: <IconUser size={18} stroke={1.75} aria-hidden />,
    label: <PersonName person={person} incomplete={!!search?.error} />,
    detail: <FoundDetails person={person} />,
    choose: goTo(`/leads/people/${person.id}`),
  }));
  const pages = destinations
    .filter(({ name, within }) => matches(term, `${name} ${within ?? ""}`))
    .map(({ area, name, within, to }): Option => ({
      key: `${to} ${name}`,
      icon: <AreaIcon area={area} />,
      label: name,
      detail: within,
      choose: goTo(to),
    }));
  const options = [...people, ...pages];
  if (canSearch && term && (!search || search.error)) {
    options.push({
      key: "search",
      icon: searching ? <Loader size={18} /> : <IconSearch size={18} stroke={1.75} aria-hidden />,
      label: t("findPeople", { term }),
      detail: t("logged"),
      choose: () => void searchPeople(),
    });
  }

  const activeId = options[place] && `${listId}-${place}`;
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);
  const move = (by: number) => () => {
    if (options.length > 0) setPlace((place + by + options.length) % options.length);
  };

  const hint = t(canSearch ? "term" : "pageTerm");
  return (
    <Modal opened onClose={dismiss} size="lg" title={title} closeButtonProps={{ "aria-label": t("close") }}>
      <Stack gap="xs">
        <TextInput
          autoFocus
          data-autofocus
          role="combobox"
          aria-label={hint}
          aria-controls={listId}
          aria-expanded={options.length > 0}
          aria-activedescendant={activeId}
          placeholder={hint}
          autoComplete="off"
          spellCheck={false}
          maxLength={200}
          size="md"
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
            setPlace(0);
          }}
          onKeyDown={getHotkeyHandler([
            ["ArrowDown", move(1)],
            ["ArrowUp", move(-1)],
            ["Enter", () => options[place]?.choose()],
          ])}
        />
        <div
          id={listId}
          role="listbox"
          aria-label={t("options")}
          hidden={options.length === 0}
          className={classes.options}
        >
          {options.map(({ key, icon, label, detail, choose }, index) => (
            <div
              key={key}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === place}
              className={classes.option}
              onMouseDown={(event) => {
                event.preventDefault(); // The focus stays in the input.
              }}
              onClick={choose}
            >
              {icon}
              <div className={classes.words}>
                <span>{label}</span> {detail && <small>{detail}</small>}
              </div>
            </div>
          ))}
        </div>
        {search && <SearchOutcome search={search} shown={people.length} />}
        {!search && options.length === 0 && (
          <Text role="status" size="sm" c="dimmed" ta="center" py="md">
            {t("noPage")}
          </Text>
        )}
        <Text size="xs" c="dimmed" visibleFrom="sm">
          {t("keys")}
        </Text>
      </Stack>
    </Modal>
  );
}
