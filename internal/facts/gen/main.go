// Command gen writes the AsyncAPI description of the facts to the file that it is given. It runs in the folder of
// package facts, whose comments and constants it reads.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/goccy/go-yaml"
)

const header = "# Code generated from internal/facts by `make generate`. DO NOT EDIT.\n"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FILE")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(path string) error {
	source, err := readSource(".")
	if err != nil {
		return fmt.Errorf("read package facts: %w", err)
	}
	document, err := describe(source)
	if err != nil {
		return err
	}
	// The schemas know only how to become JSON.
	asJSON, err := json.Marshal(document)
	if err != nil {
		return fmt.Errorf("encode as JSON: %w", err)
	}
	var ordered yaml.MapSlice
	if err := yaml.UnmarshalWithOptions(asJSON, &ordered, yaml.UseOrderedMap()); err != nil {
		return fmt.Errorf("read the JSON back: %w", err)
	}
	asYAML, err := yaml.MarshalWithOptions(ordered, yaml.IndentSequence(true), yaml.UseLiteralStyleIfMultiline(true))
	if err != nil {
		return fmt.Errorf("encode as YAML: %w", err)
	}
	return os.WriteFile(path, append([]byte(header), asYAML...), 0o600) //nolint:gosec // go generate names the file
}
