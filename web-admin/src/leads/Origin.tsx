import { Text } from "@mantine/core";
import { useTranslation } from "react-i18next";

import { graphql, type ResultOf } from "../graph/graphql.ts";

export const OriginFields = graphql(`
  fragment OriginFields on TrafficOrigin {
    channel
    source
    campaign
  }
`);

export const CreditFields = graphql(
  `
    fragment CreditFields on Credit {
      first {
        ...OriginFields
      }
      last {
        ...OriginFields
      }
    }
  `,
  [OriginFields],
);

interface Props {
  origin: ResultOf<typeof OriginFields>;
  /** Keeps it to one line, for a list. */
  brief?: boolean;
}

/** The campaign that has the credit. Without one, it is the source or else the channel. */
export function Origin({ origin: { channel, source, campaign }, brief }: Props) {
  const { t } = useTranslation();
  const channelName = t(`channels.${channel}`);
  const [headline, ...details] = (campaign ? [campaign, channelName, source] : [channelName, source]).filter(Boolean);

  if (brief) {
    return (
      <Text inherit truncate>
        {headline}{" "}
        <Text span size="xs" c="dimmed">
          {source}
        </Text>
      </Text>
    );
  }
  return (
    <div>
      {headline}
      <Text size="xs" c="dimmed">
        {details.join(" · ")}
      </Text>
    </div>
  );
}
