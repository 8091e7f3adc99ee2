import { useParams } from "@tanstack/react-router";
import { useQuery } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { Failed, Loading } from "../../ui/states.tsx";
import { Nobody, ToSender } from "./SenderPage.tsx";

const ReferenceQuery = graphql(`
  query Reference($reference: ID!) {
    submissionOfReference(reference: $reference)
  }
`);

/** Leads from the link on a CRM's card to its person, whose id the CRM is never given. */
export function ReferencePage() {
  const { reference } = useParams({ strict: false });
  const [{ data, error }, reload] = useQuery({ query: ReferenceQuery, variables: { reference: reference ?? "" } });
  if (data?.submissionOfReference) return <ToSender submissionId={data.submissionOfReference} />;
  if (error) return <Failed error={error} retry={reload} />;
  return data ? <Nobody /> : <Loading />;
}
