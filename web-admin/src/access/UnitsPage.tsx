import { Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "urql";

import { useDeletion } from "../editing/actions.tsx";
import { FormDialog } from "../editing/dialogs.tsx";
import { NameField } from "../editing/fields.tsx";
import { graphql, type ResultOf } from "../graph/graphql.ts";
import { RevisionFields } from "../history/Revisions.tsx";
import { guarded } from "../session/guarded.tsx";
import { DateTime } from "../ui/DateTime.tsx";
import { ListScreen } from "./ListScreen.tsx";
import { useStrings } from "./strings.ts";

const UnitsQuery = graphql(
  `
    query Units {
      units {
        id
        name
        version
        history {
          ...RevisionFields
        }
      }
    }
  `,
  [RevisionFields],
);

const CreateUnit = graphql(`
  mutation CreateUnit($name: String!) {
    saved: createUnit(name: $name) {
      id
    }
  }
`);

const RenameUnit = graphql(`
  mutation RenameUnit($id: ID!, $version: Int!, $name: String!) {
    saved: renameUnit(id: $id, version: $version, name: $name) {
      id
    }
  }
`);

const DeleteUnit = graphql(`
  mutation DeleteUnit($id: ID!, $version: Int!) {
    deleteUnit(id: $id, version: $version) {
      id
    }
  }
`);

export const UnitsPage = guarded(Units, "platform.units.manage");

function Units() {
  const t = useStrings();
  const deletion = useDeletion();
  const [state, reload] = useQuery({ query: UnitsQuery });
  return (
    <ListScreen
      area="units"
      rows={state.data?.units}
      state={state}
      reload={reload}
      create={{ label: t("units.create"), dialog: <UnitForm /> }}
      columns={[
        {
          title: t("editing:name"),
          width: 51,
          cell: ({ name }) => (
            <Text inherit fw={550}>
              {name}
            </Text>
          ),
        },
        {
          title: t("units.changed"),
          width: 40,
          cell: ({ history: [last] }) =>
            last && (
              <span>
                {last.authorName} · <DateTime at={last.at} />
              </span>
            ),
        },
      ]}
      actions={(unit) => [
        { label: t("editing:edit"), dialog: <UnitForm unit={unit} /> },
        deletion(unit.name, t("units.deleteWhy"), (client) =>
          client.mutation(DeleteUnit, { id: unit.id, version: unit.version }),
        ),
      ]}
    />
  );
}

function UnitForm({ unit }: { unit?: ResultOf<typeof UnitsQuery>["units"][number] }) {
  const t = useStrings();
  const [name, setName] = useInputState(unit?.name ?? "");
  return (
    <FormDialog
      title={unit ? t("editing:editNamed", { name: unit.name }) : t("units.create")}
      send={(client) =>
        unit
          ? client.mutation(RenameUnit, { id: unit.id, version: unit.version, name })
          : client.mutation(CreateUnit, { name })
      }
    >
      <NameField value={name} onChange={setName} />
    </FormDialog>
  );
}
