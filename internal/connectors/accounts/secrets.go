package accounts

import (
	"fmt"
	"strings"
	"time"

	"cortex/internal/facts"
	"cortex/internal/shared/configcopy"
	"cortex/internal/shared/connectorspec"
	"cortex/internal/shared/sealing"
)

// openSecrets returns a connector's secrets by name. A former secret is among them only during its overlap, and only if
// its key is still in use, since the connector works without it.
func (s Store) openSecrets(row configcopy.Whole[facts.Connector]) (map[string]string, error) {
	isOverlapping := time.Since(row.Config.SecretsSetAt) < connectorspec.RotationOverlap
	secrets := map[string]string{}
	for name, sealed := range row.Config.Sealed {
		sealedAs, isFormer := strings.CutPrefix(name, connectorspec.FormerPrefix)
		secret, err := s.Opener.Decrypt(sealed, sealing.SecretContext(row.TenantID, row.ID, sealedAs))
		if isFormer && (!isOverlapping || err != nil) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("open %s of connector %s: %w", name, row.ID, err)
		}
		secrets[name] = string(secret)
	}
	return secrets, nil
}
