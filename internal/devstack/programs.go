package devstack

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// envTools names a folder to search before all others, laid out like the conda
// environment that scripts/install-servers creates.
const envTools = "CORTEX_DEV_TOOLS"

// systemPath is all that the servers' own scripts need.
const systemPath = "/usr/bin:/bin:/usr/sbin:/sbin"

var homebrewPrefixes = []string{"/opt/homebrew", "/usr/local"}

type programs struct {
	postgresBin string
	rabbitMQ    rabbitMQInstall
}

type rabbitMQInstall struct {
	home      string // holds sbin and plugins
	erlangBin string // holds erl and epmd
}

// findPrograms looks where scripts/install-servers installs, then in Debian's
// and Homebrew's places, then on PATH, and takes the first that is recent enough.
func findPrograms(ctx context.Context) (programs, error) {
	var found programs
	var missing []string

	bins := postgresCandidates()
	if i := slices.IndexFunc(bins, func(bin string) bool { return usablePostgres(ctx, bin) }); i >= 0 {
		found.postgresBin = bins[i]
	} else {
		missing = append(missing, "PostgreSQL 15 or later")
	}
	installs := rabbitMQCandidates()
	if i := slices.IndexFunc(installs, rabbitMQInstall.usable); i >= 0 {
		found.rabbitMQ = installs[i]
	} else {
		missing = append(missing, "RabbitMQ 3.10 or later")
	}

	if missing != nil && ctx.Err() == nil {
		return found, fmt.Errorf(
			"cannot find %s: run `make servers` in Cortex's source folder, or set %s to a conda environment with "+
				"postgresql and rabbitmq-server",
			strings.Join(missing, " and "),
			envTools,
		)
	}
	return found, ctx.Err()
}

func toolFolders() []string {
	var folders []string
	if chosen := os.Getenv(envTools); chosen != "" {
		if absolute, err := filepath.Abs(chosen); err == nil {
			folders = append(folders, absolute)
		}
	}
	// Root installs for the whole machine: the user nobody cannot enter its home.
	if os.Geteuid() != 0 {
		const inHome = ".local/share/cortex-dev"
		if home, err := os.UserHomeDir(); err == nil {
			folders = append(folders, filepath.Join(home, inHome))
		} else if account, err := user.Current(); err == nil {
			folders = append(folders, filepath.Join(account.HomeDir, inHome))
		}
	}
	return append(folders, "/opt/cortex-dev")
}

func postgresCandidates() []string {
	var bins []string
	for _, tools := range toolFolders() {
		bins = append(bins, filepath.Join(tools, "bin"))
	}
	// Oldest first, so that installing a newer version does not strand existing data.
	bins = append(bins, glob("/usr/lib/postgresql/*/bin")...)
	for _, prefix := range homebrewPrefixes {
		bins = append(bins, glob(prefix+"/opt/postgresql*/bin")...)
	}
	if bin, ok := realFolderOf("postgres"); ok {
		bins = append(bins, bin)
	}
	return bins
}

func usablePostgres(ctx context.Context, bin string) bool {
	if !executable(bin, "initdb") {
		return false
	}
	version, err := exec.CommandContext(ctx, filepath.Join(bin, "postgres"), "--version").Output()
	if err != nil {
		return false
	}
	var major int
	_, err = fmt.Sscanf(string(version), "postgres (PostgreSQL) %d", &major)
	return err == nil && major >= 15
}

func rabbitMQCandidates() []rabbitMQInstall {
	var installs []rabbitMQInstall
	for _, tools := range toolFolders() {
		installs = append(installs, rabbitMQInstall{
			home:      filepath.Join(tools, "lib/rabbitmq"),
			erlangBin: filepath.Join(tools, "bin"),
		})
	}
	for _, home := range glob("/usr/lib/rabbitmq/lib/rabbitmq_server-*") {
		installs = append(installs, rabbitMQInstall{home: home, erlangBin: "/usr/bin"})
	}
	for _, prefix := range homebrewPrefixes {
		for _, erlangBin := range glob(prefix + "/opt/erlang*/bin") {
			installs = append(installs, rabbitMQInstall{home: prefix + "/opt/rabbitmq", erlangBin: erlangBin})
		}
	}
	if sbin, ok := realFolderOf("rabbitmq-server"); ok {
		if erlangBin, ok := realFolderOf("erl"); ok {
			installs = append(installs, rabbitMQInstall{home: filepath.Dir(sbin), erlangBin: erlangBin})
		}
	}
	return installs
}

// usable reads the version off the management plugin. That also tells a real
// installation from a wrapper such as Debian's, which runs the system's broker.
func (r rabbitMQInstall) usable() bool {
	if !executable(r.erlangBin, "erl") || !executable(r.erlangBin, "epmd") {
		return false
	}
	plugins, err := os.ReadDir(filepath.Join(r.home, "plugins"))
	if err != nil {
		return false
	}
	return slices.ContainsFunc(plugins, func(plugin os.DirEntry) bool {
		var major, minor int
		_, err := fmt.Sscanf(plugin.Name(), "rabbitmq_management-%d.%d", &major, &minor)
		return err == nil && (major > 3 || major == 3 && minor >= 10)
	})
}

// realFolderOf finds a program on PATH and follows its links to where it is installed.
func realFolderOf(program string) (string, bool) {
	path, err := exec.LookPath(program)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return filepath.Dir(path), err == nil
}

func executable(dir, name string) bool {
	_, err := exec.LookPath(filepath.Join(dir, name))
	return err == nil
}

func glob(pattern string) []string {
	matches, _ := filepath.Glob(pattern) // fails only for a malformed pattern
	return matches
}
