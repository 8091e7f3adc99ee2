package demo

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cortex/internal/app"
)

// These files in the data folder describe the system while it runs. Its servers' ports change from
// one run to the next, so neither file outlives the run.
const (
	ManifestFile    = "dev.json"
	EnvironmentFile = "dev.env"
)

// writeRunFiles writes the manifest last, so a script that waits for it also finds the variables.
func writeRunFiles(dir string, system System, settings app.Settings) error {
	if err := writePrivate(filepath.Join(dir, EnvironmentFile), shellExports(settings.Environment())); err != nil {
		return err
	}
	return writeJSON(filepath.Join(dir, ManifestFile), system)
}

func removeRunFiles(dir string) error {
	return errors.Join(
		os.RemoveAll(filepath.Join(dir, ManifestFile)),
		os.RemoveAll(filepath.Join(dir, EnvironmentFile)),
	)
}

// shellExports turns NAME=value pairs into a script for any POSIX shell. It keeps the empty ones,
// so that they replace what the shell had from another installation.
func shellExports(variables []string) []byte {
	var script []byte
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		// Between single quotes, only the quote itself has a meaning.
		script = fmt.Appendf(script, "export %s='%s'\n", name, strings.ReplaceAll(value, `'`, `'\''`))
	}
	return script
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return fmt.Errorf("encode %s: %w", path, err)
	}
	return writePrivate(path, append(data, '\n'))
}

// writePrivate never leaves a file half written, and only its owner can read it.
func writePrivate(path string, data []byte) error {
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
