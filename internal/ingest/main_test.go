package ingest

import (
	"testing"

	"equivocal/internal/hint"
)

// The tests expect notes as the import command prints them.
func TestMain(m *testing.M) {
	hint.SetCLI(true)
	m.Run()
}
