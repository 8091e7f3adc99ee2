package e2e

import (
	"fmt"
	"net"
	"os"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// Ports come from below the range that the kernel hands out, so that one is
// still free when a stopped service comes back to it.
const firstPort, portsPerSystem, systems = 10000, 10, 800

var nextSystem atomic.Int64

// FreePorts returns the first of a system's ports. Each process starts from another place.
func FreePorts(t testing.TB) int {
	t.Helper()
	for range systems {
		port := firstPort + (os.Getpid()*97+int(nextSystem.Add(1)))%systems*portsPerSystem
		if listener, err := new(
			net.ListenConfig,
		).Listen(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			require.NoError(t, listener.Close())
			return port
		}
	}
	t.Fatal("no free ports")
	return 0
}
