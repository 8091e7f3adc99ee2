export { FunnelPage } from "./funnel/FunnelPage.tsx";
export { ReportsArea } from "./ReportsArea.tsx";
