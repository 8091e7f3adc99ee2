package keyring

import (
	"errors"
	"fmt"
	"os"
)

// Check fails for each secret of a service's own that is missing, broken, open to
// every user of the machine, or at odds with its public half, and for each such half that is missing or broken.
func (d Dir) Check(service string) error {
	var errs []error
	for _, k := range kinds {
		var public set
		if k.isPair {
			var err error
			if public, err = d.readSet(k.purpose.public(), k.purpose); err != nil {
				errs = append(errs, err)
				continue
			}
		}
		if k.owner == service {
			errs = append(errs, d.checkSecret(k, public))
		}
	}
	return errors.Join(errs...)
}

func (d Dir) checkSecret(k kind, public set) error {
	path := d.path(k.purpose.secret())
	secret, err := d.readSet(k.purpose.secret(), k.purpose)
	if err != nil {
		return err
	}
	if k.isPair && !secret.agreesWith(public) {
		return fmt.Errorf(
			"%s does not match %s: copy both from the folder where the key was last rotated",
			path,
			d.path(k.purpose.public()),
		)
	}
	info, err := os.Stat(path)
	if err == nil && info.Mode().Perm()&0o007 != 0 {
		return fmt.Errorf("%s is open to every user: run chmod o= on it", path)
	}
	return err
}
