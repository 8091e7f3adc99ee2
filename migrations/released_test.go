package migrations

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A database records which migrations it has run, and never runs one again. An edit to a released
// migration would therefore reach new installations only, and the two kinds would drift apart.
func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	lists, err := filepath.Glob("../releases/*/migrations.sha256")
	require.NoError(t, err)
	require.NotEmpty(t, lists)

	for _, list := range lists {
		checksums, err := os.ReadFile(list)
		require.NoError(t, err)
		assert.Empty(t, changesSince(t, string(checksums), Files),
			"Put these back as %s has them, and make the change in a new migration.", list)
	}
}

func TestAChangeToAReleasedMigrationIsFound(t *testing.T) {
	const sql = "CREATE TABLE a ();"
	released := checksum([]byte(sql)) + "  tracking/00002_a.sql\n"
	same := &fstest.MapFile{Data: []byte(sql)}
	other := &fstest.MapFile{Data: []byte("CREATE TABLE b ();")}

	for name, test := range map[string]struct {
		files fstest.MapFS
		want  []string
	}{
		"later migrations": {
			files: fstest.MapFS{"tracking/00002_a.sql": same, "tracking/00003_b.sql": other, "new/00001_b.sql": other},
		},
		"an edit": {
			files: fstest.MapFS{"tracking/00002_a.sql": other},
			want:  []string{"tracking/00002_a.sql was edited"},
		},
		"a new name": {
			files: fstest.MapFS{"tracking/00003_a.sql": same},
			want:  []string{"tracking/00002_a.sql was removed"},
		},
		"a new migration before it": {
			files: fstest.MapFS{"tracking/00001_b.sql": other, "tracking/00002_a.sql": same},
			want:  []string{"tracking/00001_b.sql was put before the released tracking/00002_a.sql"},
		},
	} {
		assert.Equal(t, test.want, changesSince(t, released, test.files), name)
	}
}

// changesSince compares migrations with a release's checksums, which are as sha256sum prints them.
func changesSince(t *testing.T, checksums string, files fs.FS) []string {
	t.Helper()
	var changes []string
	released := map[string]bool{}
	lastInFolder := map[string]string{}
	for line := range strings.Lines(checksums) {
		want, name, ok := strings.Cut(strings.TrimSpace(line), "  ")
		require.True(t, ok, "not a checksum and a name: %q", line)
		released[name] = true
		lastInFolder[path.Dir(name)] = max(lastInFolder[path.Dir(name)], name)

		content, err := fs.ReadFile(files, name)
		switch {
		case err != nil:
			changes = append(changes, name+" was removed")
		case checksum(content) != want:
			changes = append(changes, name+" was edited")
		}
	}

	names, err := fs.Glob(files, "*/*.sql")
	require.NoError(t, err)
	for _, name := range names {
		if last := lastInFolder[path.Dir(name)]; !released[name] && name < last {
			changes = append(changes, name+" was put before the released "+last)
		}
	}
	return changes
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
