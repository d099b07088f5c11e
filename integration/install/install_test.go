// Package install tests each way to install, from a clone of the last commit.
package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// shell runs a script in a folder, with $1 and on set to args.
func shell(t *testing.T, folder, script string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", append([]string{"-ec", script, "sh"}, args...)...)
	command.Dir = folder
	command.Env = append(os.Environ(), "MAKEFLAGS=")
	return pgtest.Run(t, command).OK()
}

func TestMainJobRunsFromEachInstallation(t *testing.T) {
	if _, err := os.Stat(filepath.Join(pgtest.Root(), ".git")); err != nil {
		t.Skip("needs a Git checkout")
	}
	work := pgtest.OpenFolder(t)
	shell(t, work, `git clone -q "file://$1" clone; cp clone/integration/install/testdata/main-job.sh .; make -C clone build`, pgtest.Root())
	// Root's path often has no Go, so installing what is built must not need it.
	shell(t, work, `make -C clone install GO=false DESTDIR="$PWD/installed"; make -C clone package GO=false`)
	shell(t, work, `mkdir tarball; tar -xzf clone/dist/*.tar.gz -C tarball --strip-components 1`)
	programs := map[string]string{"make install": "installed/usr/local/bin", "tarball": "tarball/bin"}
	if _, err := exec.LookPath("dpkg-deb"); err == nil {
		shell(t, work, `dpkg-deb --extract clone/dist/*.deb debian`)
		programs["Debian package"] = "debian/usr/bin"
	}
	shell(t, work, `
		cp -R clone/integration/install/testdata/user .
		cd user
		cp ../clone/go.sum .
		go mod init example.test/user
		go mod edit -require equivocal@v0.0.0 -replace equivocal=../clone
		CGO_ENABLED=0 go build -mod=mod -trimpath -o datasets`)
	shell(t, work, `
		cp -R installed uninstalled
		make -C clone uninstall DESTDIR="$PWD/uninstalled"
		test -z "$(find uninstalled -type f)"
		test -f "installed$(${PG_CONFIG:-pg_config} --pkglibdir)/equivocal_go.so"
		test -f "installed$(${PG_CONFIG:-pg_config} --sharedir)/extension/equivocal.control"
		test -s installed/usr/local/share/bash-completion/completions/equivocal
		rm -rf clone`)

	for name, folder := range programs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(work, folder, "equivocal")
			user := pgtest.OrdinaryUser(t)
			user.Env = append(user.Env, "PATH="+filepath.Dir(program)+":/usr/bin:/bin")
			t.Cleanup(func() { user.Run(program, "db", "stop").OK() })
			user.Run("sh", filepath.Join(work, "main-job.sh")).OK()
			if got := user.Run(filepath.Join(work, "user/datasets"), user.Run(program, "db", "url").OK()).OK(); got != "roads" {
				t.Errorf("the other module found the datasets %q", got)
			}
		})
	}
}

func TestMetaHasTheExtensionsVersion(t *testing.T) {
	var meta struct {
		Version  string
		Provides map[string]struct{ File, Version string }
	}
	if err := json.Unmarshal([]byte(shell(t, pgtest.Root(), "cat META.json")), &meta); err != nil {
		t.Fatal(err)
	}
	provided := meta.Provides["equivocal"]
	control := shell(t, pgtest.Root(), `cat "$1"`, provided.File)
	if provided.Version != meta.Version || !strings.Contains(control, "default_version = '"+meta.Version+"'") {
		t.Errorf("META.json has versions %s and %s, and the control file is\n%s", meta.Version, provided.Version, control)
	}
}
