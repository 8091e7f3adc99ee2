package devstack

import "syscall"

// utf8Locale is a UTF-8 locale that the system is sure to have.
const utf8Locale = "C.UTF-8"

func signalWhenOrphaned(attr *syscall.SysProcAttr, signal syscall.Signal) { attr.Pdeathsig = signal }

// inheritedPath names a folder that a child has open as its descriptor 3. The
// child can use this name even if it may not enter the folder's parents.
func inheritedPath(string) string { return "/proc/self/fd/3" }

// shellSafePath names a child's working folder in a way that a shell cannot misread.
func shellSafePath(string) (string, error) { return "/proc/self/cwd", nil }
