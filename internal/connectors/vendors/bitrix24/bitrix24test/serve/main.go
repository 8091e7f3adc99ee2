// Command serve runs a local portal for the browser tests. It prints its origin, and stops when its input ends.
package main

import (
	"fmt"
	"io"
	"os"

	"cortex/internal/connectors/vendors/bitrix24/bitrix24test"
)

func main() {
	portal := bitrix24test.Start(bitrix24test.Config{})
	defer portal.Close()
	fmt.Fprintln(os.Stdout, portal.URL)
	_, _ = io.Copy(io.Discard, os.Stdin) // However it ends, it is time to stop.
}
