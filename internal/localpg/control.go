package localpg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"equivocal/fault"
)

// scriptSettings make the server take the extension's control file and scripts from its own copy.
func (s startup) scriptSettings(ctx context.Context) ([]string, error) {
	known, err := output(s.owner.command(ctx, s.postgres.Program("postgres"), "--describe-config"))
	if err != nil {
		return nil, err
	}
	switch {
	case strings.Contains(known, "\nextension_control_path\t"): // from version 18, which adds "/extension" itself
		return []string{"extension_control_path = " + quoteSetting(filepath.Dir(s.ownCopy().Scripts)+":$system")}, nil
	case strings.Contains(known, "\nextension_destdir\t"): // Debian's builds
		return []string{"extension_destdir = " + quoteSetting(s.path("extension"))}, nil
	default:
		return nil, s.redirectControlFile()
	}
}

// redirect makes a control file defer to one in the cluster, which is a server's working directory.
// It is the same for every home and build, and changes nothing for a cluster that has no such file.
const redirect = `
# A private server of equivocal has its own copy of the extension. Others need "equivocal db install".
include_if_exists '/proc/self/cwd/` + controlFile + "'\n"

// redirectControlFile serves a PostgreSQL that reads control files only from its installation.
// Other servers share that, so it gets none of this build's scripts or libraries.
func (s startup) redirectControlFile() error {
	own, err := os.ReadFile(filepath.Join(s.ownCopy().Scripts, controlFile))
	if err != nil {
		return err
	}
	own = fmt.Appendf(own, "\ndirectory = %s\n", quoteSetting(s.ownCopy().Scripts))
	if err := replaceFile(filepath.Join(s.DataFolder(), controlFile), own, 0o644); err != nil {
		return err
	}
	path := filepath.Join(s.postgres.Scripts, controlFile)
	shared, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if bytes.Contains(shared, []byte(redirect)) {
		return nil
	}
	err = replaceFile(path, append(shared, redirect...), 0o644)
	if err != nil && !s.Extension.installedIn(s.postgres) {
		failure := fault.New(fault.NotReady, "the PostgreSQL in %s can use only extensions that are installed in it",
			s.postgres.Programs).WithHint("run: sudo equivocal db install")
		failure.Detail = err.Error()
		return failure
	}
	return nil
}
