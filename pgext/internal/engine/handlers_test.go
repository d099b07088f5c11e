package engine

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheHandlersAreThoseThatTheScriptDeclares(t *testing.T) {
	declaration := regexp.MustCompile(`CREATE FUNCTION \w+\.(\w+)\([^;]*'equivocal_call'`)
	parts, _ := filepath.Glob("../../../sql/parts/*.sql") // the pattern is valid
	var declared, listed []string
	for _, part := range parts {
		script, err := os.ReadFile(part)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range declaration.FindAllStringSubmatch(string(script), -1) {
			declared = append(declared, found[1])
		}
	}
	for overload := range Handlers {
		name, _, _ := strings.Cut(overload, "/")
		listed = append(listed, name)
	}
	slices.Sort(declared)
	slices.Sort(listed)
	if !slices.Equal(declared, listed) {
		t.Errorf("declared: %v\nlisted:   %v", declared, listed)
	}
}
