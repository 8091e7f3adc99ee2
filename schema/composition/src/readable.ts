// What the gateway may send to an outside service, as a key or for `@requires`. Such a read leaves no row in the
// access log under the service's name, so nothing here may name or reach a person. A new field is closed until it is
// listed.

const readableFields: Record<string, string> = {
  Person: "id status consentState adsConsentState presences externalRefs events sessions submissions",
  ServicePresence: "service firstSeenAt lastSeenAt",
  ExternalRef: "system externalId linkedAt",

  Lead: "id sharingState person birthSource robot consent property firstSeenAt lastSeenAt events sessions submissions",
  Event: "id type occurredAt url referrer sourceRef metadata redactions session",
  Session: "id startedAt lastSeenAt lead property robot campaign params param consent pseudonyms",
  Submission:
    "id submittedAt processed lead person property url sourceRef campaign consent fields field session crmStage crmLane",
  Campaign: "source medium name term content id",
  Consent: "analytics ads source",
  Pair: "key value",
  Answer: "presence value",
  Lane: "name externalId state",
  EventConnection: "nodes pageInfo",
  SessionConnection: "nodes pageInfo",
  SubmissionConnection: "nodes pageInfo",
  PageInfo: "hasNextPage endCursor",

  DigitalProperty: "id name",
  Product: "id name externalIds lots",
  ExternalId: "system code",
  Lot: "id productId name price firstDay lastDay",

  // A service can add fields to these, and learns only which one is meant.
  Connector: "id",
  ErasurePreview: "id",
  IngestKey: "id",
  SubjectAccess: "id",
};

/** Each is written as `Type.field`. */
export const readableCoordinates: ReadonlySet<string> = new Set(
  Object.entries(readableFields).flatMap(([type, fields]) => fields.split(" ").map((field) => `${type}.${field}`)),
);
