package formats

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"equivocal/internal/ingest"
)

func TestParquetAsArrowWritesIt(t *testing.T) {
	zoned := job{ingest: ingest.Options{Zone: time.UTC, FPS: 1}}
	r := zoned.paths(t, "testdata/parquet/types.parquet").ids(t, "9223372036854775809").
		has(t, "0:100.5,-0.25,100.5,-0.25 1:1024,0,1024,0")
	equal(t, fmt.Sprint(r.objects(t)[0].Properties, r.videos[0].Start),
		"[{group 4294967294}] 2026-05-04 08:00:00 +0000 UTC")

	job{}.paths(t, "testdata/parquet/nested.parquet").ids(t, "1 2").
		has(t, "0:200,10,250,60 3:201,10,251,60; 0:400,10,450,60").
		numbers(t, 0, "kp0_x[210 211] kp0_y[20 20] kp1_x[220 221] kp1_y[30 30]").numbers(t, 1, "kp1_x[420] kp1_y[30]")
}

// The library writes its warning straight to the process's standard error, so the test runs itself to see it.
func TestFastparquetIsReadInSilence(t *testing.T) {
	const inner = "EQUIVOCAL_TEST_INNER"
	r := job{}.paths(t, "testdata/parquet/padded.parquet").ids(t, "a").has(t, "0:1,5,1,5 1:2,5,2,5 2:3,5,3,5")
	equal(t, r.objects(t)[0].States, "[{{team home} [{0 0}]}]")
	if os.Getenv(inner) != "" {
		return
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	again.Env = append(os.Environ(), inner+"=yes")
	if said, err := again.CombinedOutput(); err != nil || strings.Contains(string(said), "warning") {
		t.Errorf("%v: %s", err, said)
	}
}
