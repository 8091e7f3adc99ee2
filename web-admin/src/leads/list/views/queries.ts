import { graphql } from "../../../graph/graphql.ts";

export const ViewsQuery = graphql(`
  query SavedViews {
    savedViews {
      id
      name
      settings
    }
  }
`);

export const SaveViewMutation = graphql(`
  mutation SaveView($name: String!, $settings: String!) {
    saveView(name: $name, settings: $settings) {
      id
    }
  }
`);

export const DeleteViewMutation = graphql(`
  mutation DeleteView($id: ID!) {
    deleteView(id: $id)
  }
`);
