export { ConnectorsArea } from "./ConnectorsArea.tsx";
export { DeliveriesPage } from "./deliveries/DeliveriesPage.tsx";
export { ReferencePage } from "./deliveries/ReferencePage.tsx";
export { SenderPage } from "./deliveries/SenderPage.tsx";
export { EnrolmentFilesPage } from "./enrolments/EnrolmentFilesPage.tsx";
export { ImportsPage } from "./imports/ImportsPage.tsx";
export { ConnectorsPage } from "./list/ConnectorsPage.tsx";
export { MapPage } from "./map/MapPage.tsx";
