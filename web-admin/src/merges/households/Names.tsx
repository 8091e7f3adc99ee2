import { Fragment } from "react";

import type { NamedPerson } from "../../leads/naming.ts";
import { PersonName } from "../../leads/PersonName.tsx";

export function Names({ people, incomplete }: { people: NamedPerson[]; incomplete: boolean }) {
  return people.map((person, at) => (
    <Fragment key={person.id}>
      {at > 0 && " · "}
      <PersonName person={person} incomplete={incomplete} />
    </Fragment>
  ));
}
