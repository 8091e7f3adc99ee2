import { IconUserQuestion } from "@tabler/icons-react";
import { Navigate, useParams } from "@tanstack/react-router";
import { useQuery } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { Failed, Loading, Notice } from "../../ui/states.tsx";
import { useStrings } from "../strings.ts";

const SenderQuery = graphql(`
  query Sender($id: ID!) {
    submission(id: $id) {
      person {
        id
      }
    }
  }
`);

/** Leads to whoever sent a submission, since a delivery names no person. */
export function SenderPage() {
  const { submissionId } = useParams({ strict: false });
  return <ToSender submissionId={submissionId ?? ""} />;
}

export function ToSender({ submissionId }: { submissionId: string }) {
  const [{ data, error }, reload] = useQuery({ query: SenderQuery, variables: { id: submissionId } });
  const person = data?.submission?.person;
  if (person) return <Navigate to="/leads/people/$personId" params={{ personId: person.id }} replace />;
  if (error) return <Failed error={error} retry={reload} />;
  if (!data) return <Loading />;
  return <Nobody />;
}

export function Nobody() {
  const t = useStrings();
  return <Notice icon={IconUserQuestion} title={t("deliveries.nobody")} why={t("deliveries.nobodyWhy")} />;
}
