export const en = {
  title: "Aliases",
  why: "Show several spellings of a source or a campaign as one, in past figures too. Letter case never matters, and facebook, fb, instagram and ig are already the source meta.",
  create: "New alias",
  none: "No aliases yet",
  name: "Shown as",
  of: "Kind",
  SOURCE: "Source",
  CAMPAIGN: "Campaign",
  spellings: "Other spellings",
  spellingsWhy: "One on each line, as your links or the ad platform have it.",
  deleteWhy: "Its spellings get rows of their own again. No figure is lost.",
};
