import { graphql, type ResultOf } from "../graph/graphql.ts";

export const CatalogsQuery = graphql(`
  query Catalogs {
    catalogEntries {
      id
      catalog
      key
      label
      version
    }
    vocabulary {
      catalog
      key
      source
      firstSeenAt
    }
    discoveryQueue {
      overflow
      fields {
        key
        label
        personal
        times
        lastSeenAt
        pages
        property {
          id
          name
        }
      }
    }
  }
`);

export type Catalogs = ResultOf<typeof CatalogsQuery>;
export type Entry = Catalogs["catalogEntries"][number];
export type Catalog = Entry["catalog"];

export const AddEntry = graphql(`
  mutation AddCatalogEntry($catalog: Catalog!, $key: String!, $label: String!) {
    addCatalogEntry(catalog: $catalog, key: $key, label: $label) {
      id
    }
  }
`);

export const RemoveEntry = graphql(`
  mutation RemoveCatalogEntry($id: ID!, $version: Int!) {
    removeCatalogEntry(id: $id, version: $version) {
      id
    }
  }
`);
