package importer_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/importer"
	"equivocal/integration/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var north = []string{"testdata/north_20260504.csv"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T) *client.Client {
	db, err := client.Connect(t.Context(), pgtest.NewDatabase(t).URL)
	must(t, err)
	t.Cleanup(db.Close)
	return db
}

func TestBadSettingsAreRefused(t *testing.T) {
	for says, settings := range map[string]importer.Settings{
		"frame rate":        {FPS: math.NaN()},
		"frame size":        {Height: 720},
		"segment":           {Segment: "soon"},
		"needs the footage": {Colors: true},
		"no footage":        {Footage: "testdata/missing.mp4"},
		"-1":                {FirstFrame: new(int32(-1))},
		"Mars":              {Fields: client.VideoFields{"timezone": "Mars"}},
		"no row for video":  {Manifest: pgtest.WriteFile(t, "videos.csv", "video,camera\nsouth,mast\n")},
		"unknown format":    {Format: "xls"},
		"kind of box":       {Box: "oval"},
		"unknown unit":      {Units: "furlongs"},
		"decimal mark":      {Decimal: ';'},
		"least score":       {MinScore: new(math.NaN())},
		`"-2f"`:             {Stitch: importer.Length{Frames: -2}},
		`"+Infs"`:           {FillGaps: &importer.Length{Seconds: math.Inf(1)}},
		"car":               {ObjectSizes: client.ObjectSizes{"car": {-1, 2}}},
	} {
		_, err := importer.Run(t.Context(), nil, importer.Options{Paths: north, DryRun: true, Settings: settings})
		if _, isFault := errors.AsType[*fault.Error](err); !isFault || !strings.Contains(err.Error(), says) {
			t.Errorf("want a fault that says %s, got %v", says, err)
		}
	}
}

func TestADryRunCountsWhatAnImportStores(t *testing.T) {
	db := connect(t)
	options := importer.Options{Dataset: "d", Paths: north, DryRun: true, Settings: importer.Settings{Segment: "4f"}}
	dry, err := importer.Run(t.Context(), db, options)
	must(t, err)
	datasets, err := db.Datasets(t.Context())
	if err != nil || len(datasets) != 0 {
		t.Fatalf("the dry run left %v, %v", datasets, err)
	}
	options.DryRun = false
	if _, err := importer.Run(t.Context(), nil, options); err == nil {
		t.Error("an import without a database succeeded")
	}
	stored, err := importer.Run(t.Context(), db, options)
	must(t, err)
	if dry.Videos != 1 || dry.Segments != stored.Segments ||
		dry.Objects != stored.Objects || dry.Boxes != stored.Boxes {
		t.Errorf("the dry run counted %+v, and the import %+v", dry.ImportSummary, stored.ImportSummary)
	}
}

func TestAnExportIsImportedAsItIs(t *testing.T) {
	db := connect(t)
	original, err := importer.Run(t.Context(), db, importer.Options{Dataset: "d", Paths: north})
	must(t, err)
	var export bytes.Buffer
	must(t, db.Export(t.Context(), "d", &export))
	restore := func(into importer.Database, options importer.Options) (importer.Report, error) {
		options.Dataset, options.Paths, options.Stdin = "copy", []string{"-"}, bytes.NewReader(export.Bytes())
		return importer.Run(t.Context(), into, options)
	}
	_, err = restore(db, importer.Options{Settings: importer.Settings{FPS: 5}})
	if !errors.Is(err, importer.ErrExportWithSettings) {
		t.Errorf("with a frame rate: %v", err)
	}
	_, err = restore(nil, importer.Options{DryRun: true})
	if err == nil || !strings.Contains(err.Error(), "needs a database") {
		t.Errorf("without a database: %v", err)
	}
	for _, dryRun := range []bool{true, false} { // the second would be refused if the first had stored it
		report, err := restore(db, importer.Options{DryRun: dryRun})
		if err != nil || report.Restored == nil || report.Boxes != original.Boxes {
			t.Errorf("dry run %v: %+v, %v", dryRun, report, err)
		}
	}
}
