import { Button } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { AnyVariables, DocumentInput } from "urql";

import { agrees } from "../graph/agreement.ts";
import { queryInBackground, useWatch } from "../graph/watching.ts";
import classes from "./NewData.module.css";

interface Props<Data, Variables extends AnyVariables> {
  /** Asks for some of the fields of the screen's own query, and for no personal data. */
  probe: DocumentInput<Data, Variables>;
  variables: NoInfer<Variables>;
  /** What is on the screen. */
  shown: NoInfer<Data> | undefined;
  fetching: boolean;
  refresh: () => void;
}

/**
 * Offers to read a screen again once its data has changed. It is for screens that show names: each read of a name is
 * logged as the operator's, so only the operator may ask for one.
 */
export function NewData<Data, Variables extends AnyVariables>(props: Props<Data, Variables>) {
  // Each load of the screen unmounts the offer, which then starts again.
  return (
    <div aria-live="polite" className={classes.place}>
      {props.shown && !props.fetching && <Offer {...props} />}
    </div>
  );
}

function Offer<Data, Variables extends AnyVariables>({ probe, variables, shown, refresh }: Props<Data, Variables>) {
  const { t } = useTranslation();
  const [outdated, setOutdated] = useState(false);
  useWatch(async () => {
    if (outdated) return;
    const answer = await queryInBackground(probe, variables);
    if (answer) setOutdated(!agrees(answer, shown));
  });

  if (!outdated) return null;
  return (
    <Button radius="xl" className={classes.offer} leftSection={<IconRefresh size={16} aria-hidden />} onClick={refresh}>
      {t("states.newData")}
    </Button>
  );
}
