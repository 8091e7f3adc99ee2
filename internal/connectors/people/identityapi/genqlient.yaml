schema:
  - ../../../../schema/common.graphqls
  - ../../../../schema/identity/*.graphqls
  - ../federation.graphqls
operations: [queries.graphql]
generated: generated.go
package: identityapi
bindings:
  Decimal:
    type: string
  ID:
    type: github.com/google/uuid.UUID
  Time:
    type: time.Time
