import { TabbedArea } from "../ui/TabbedArea.tsx";
import { useStrings } from "./strings.ts";

const readers = ["connectors.deliveries.read", "connectors.settings.manage"] as const;

const tabs = [
  { name: "list", to: "/connectors", anyOf: readers },
  { name: "deliveries", to: "/connectors/deliveries", anyOf: readers },
  { name: "map", to: "/connectors/map", anyOf: ["connectors.deliveries.read", "connectors.pipelines.manage"] },
  { name: "imports", to: "/connectors/imports", anyOf: ["connectors.imports.run"] },
  { name: "enrolments", to: "/connectors/enrolments", anyOf: ["connectors.enrolments.import"] },
] as const;

export function ConnectorsArea() {
  const t = useStrings();
  return (
    <TabbedArea
      tabs={tabs}
      label={({ name }) => t(`${name}.title`)}
      tabsLabel={t("tabs")}
      title={t("list.title")}
      subtitle={t("subtitle")}
    />
  );
}
