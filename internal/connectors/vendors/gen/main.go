// Command gen writes the graph's enum of connector kinds, from the table of vendors, to the file that it is given.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"cortex/internal/connectors/vendors"
)

func main() {
	var schema strings.Builder
	schema.WriteString("# Code generated from the table in internal/connectors/vendors. DO NOT EDIT.\n\n")
	schema.WriteString("enum ConnectorKind {\n")
	for _, vendor := range vendors.All {
		fmt.Fprintf(&schema, "  %s\n", strings.ToUpper(string(vendor.Kind)))
	}
	schema.WriteString("}\n")

	err := os.WriteFile(os.Args[1], []byte(schema.String()), 0o644) //nolint:gosec // it is a source file
	if err != nil {
		log.Fatal(err)
	}
}
