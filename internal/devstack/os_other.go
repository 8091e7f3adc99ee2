//go:build !linux

package devstack

import (
	"fmt"
	"strings"
	"syscall"
)

// utf8Locale is a UTF-8 locale that the system is sure to have.
const utf8Locale = "en_US.UTF-8"

// signalWhenOrphaned has no equivalent outside Linux. The orphans keep the
// folder locked, so the next start names them rather than sharing their files.
func signalWhenOrphaned(*syscall.SysProcAttr, syscall.Signal) {}

// inheritedPath names a folder that a child has open as its descriptor 3. Only
// Linux has a path that leads through a descriptor.
func inheritedPath(dir string) string { return dir }

// shellSafePath names a child's working folder in a way that a shell cannot misread between single
// quotes. Only Linux has another name for that folder, so here a path with a quote is refused.
func shellSafePath(dir string) (string, error) {
	if strings.Contains(dir, "'") {
		return "", fmt.Errorf("RabbitMQ cannot run in %s: choose a folder with no apostrophe in its path", dir)
	}
	return dir, nil
}
