export const en = {
  crmStage: "CRM stage",
  noStage: "Not in a CRM",
  lastConsent: "Consent on the last form",
  summary: "Summary",
  search: {
    title: "Find a person",
    term: "E-mail, phone, CPF or name",
    termWhy: "A whole value, or whole words of a name. Each search is logged.",
    address: "The address of the person's page",
    submit: "Find",
    close: "Close",
    results: "People found",
    nobody: "Nobody matches.",
    noAreaCode: "If this is a phone, add its area code, as in (41) 98877-9900.",
    capped: "Only the first 50 are shown. Add a surname, or search by a contact.",
  },
};
