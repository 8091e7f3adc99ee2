schema:
  - ../../../../schema/common.graphqls
  - ../../../../schema/tracking/*.graphqls
  - ../federation.graphqls
operations: [queries.graphql]
generated: generated.go
package: trackingapi
bindings:
  ID:
    type: github.com/google/uuid.UUID
  Time:
    type: time.Time
  _Any:
    type: map[string]interface{}
