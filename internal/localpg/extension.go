package localpg

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"equivocal/fault"
)

const controlFile = "equivocal.control"

// Extension is where the files of a built extension lie.
type Extension struct {
	Libraries string
	Scripts   string
}

// FindExtension finds the extension that came with this program: beside it in a
// checkout or an unpacked tarball, or else installed in PostgreSQL.
func FindExtension(ctx context.Context) (Extension, error) {
	if err := checkSystem(); err != nil {
		return Extension{}, err
	}
	program, err := os.Executable()
	if err != nil {
		return Extension{}, err
	}
	for _, beside := range []string{"../build/extension", "../lib/equivocal"} {
		if folder := filepath.Join(filepath.Dir(program), beside); exists(filepath.Join(folder, controlFile)) {
			return Extension{folder, folder}, nil
		}
	}
	postgres, err := FindPostgres(ctx, "")
	if err != nil {
		return Extension{}, err
	}
	if exists(filepath.Join(postgres.Scripts, controlFile)) {
		return Extension{postgres.Libraries, postgres.Scripts}, nil
	}
	return Extension{}, fault.New(fault.NotReady, "the extension's files are neither beside %s nor in %s", program, postgres.Scripts).
		WithHint("link to the program instead of copying it, or run make install")
}

func (e Extension) libraryFiles() []string {
	return []string{filepath.Join(e.Libraries, "equivocal.so"), filepath.Join(e.Libraries, "equivocal_go.so")}
}

func (e Extension) scriptFiles() []string {
	files := []string{filepath.Join(e.Scripts, controlFile)}
	entries, _ := os.ReadDir(e.Scripts) // if this fails, so does reading the control file
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "equivocal--") && strings.HasSuffix(name, ".sql") {
			files = append(files, filepath.Join(e.Scripts, name))
		}
	}
	return files
}

func (e Extension) files() []string { return slices.Concat(e.libraryFiles(), e.scriptFiles()) }

// CopyTo installs the extension's files. Each replaces its predecessor in one
// step, because a backend crashes if a library that it has loaded is written to.
func (e Extension) CopyTo(target Extension) error {
	for _, file := range e.libraryFiles() {
		if err := copyInto(target.Libraries, file, 0o755); err != nil {
			return err
		}
	}
	for _, file := range e.scriptFiles() {
		if err := copyInto(target.Scripts, file, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func copyInto(folder, file string, mode os.FileMode) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if err := makeReadableFolder(folder); err != nil {
		return err
	}
	return replaceFile(filepath.Join(folder, filepath.Base(file)), content, mode)
}

// stamp changes whenever the files may have, and is much cheaper than their digest.
func (e Extension) stamp() (string, error) {
	var stamp strings.Builder
	for _, file := range e.files() {
		info, err := os.Stat(file)
		if err != nil {
			return "", fault.New(fault.NotReady, "the extension is incomplete: %v", err).WithHint("build or install it again")
		}
		fmt.Fprintln(&stamp, file, info.Size(), info.ModTime().UnixNano())
	}
	return stamp.String(), nil
}

func (e Extension) sameAs(other Extension) bool { return sameContent(e.files(), other.files()) }

// installedIn reports whether a PostgreSQL has each of the files. It may have scripts of earlier releases too.
func (e Extension) installedIn(p Postgres) bool {
	installed := Extension{Libraries: p.Libraries}.libraryFiles()
	for _, script := range e.scriptFiles() {
		installed = append(installed, filepath.Join(p.Scripts, filepath.Base(script)))
	}
	return sameContent(e.files(), installed)
}

func sameContent(files, others []string) bool {
	ours, err := digest(files)
	theirs, _ := digest(others)
	return err == nil && ours == theirs
}

func digest(files []string) (string, error) {
	hash := sha256.New()
	for _, path := range files {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(hash, file)
		file.Close()
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
