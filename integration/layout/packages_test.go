// Package layout_test checks the module's public types and the direction of its imports.
package layout_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "equivocal/"

// listed is what go list says of a package.
type listed struct {
	ImportPath, Name       string
	Export                 string // the file that holds its types
	GoFiles, Imports, Deps []string
}

func list(t *testing.T, args ...string) []listed {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", append([]string{"list", "-trimpath", "-json"}, args...)...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &complaints)
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// within reports whether a package is one of some, or lies under one.
func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}
