// Package integration tests the extension, the driver and the CLI against a real PostgreSQL.
package integration

import (
	"testing"

	"equivocal/integration/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }
