package connectorspec

import "time"

// RotationOverlap is for how long a secret that [Field.Overlaps] stays valid once it has been replaced.
const RotationOverlap = 24 * time.Hour

// FormerPrefix and a secret's key make the name under which its previous value is kept.
const FormerPrefix = "former/"
