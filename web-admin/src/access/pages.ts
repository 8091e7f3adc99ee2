// These screens share most of their code, so they load as one file.
export { HistoryPage } from "../history/HistoryPage.tsx";
export { PasswordPage } from "../session/PasswordPage.tsx";
export { RolesPage } from "./RolesPage.tsx";
export { ServiceAccountsPage } from "./ServiceAccountsPage.tsx";
export { SettingsPage } from "./SettingsPage.tsx";
export { UnitsPage } from "./UnitsPage.tsx";
export { UsersPage } from "./UsersPage.tsx";
