package layout_test

import (
	"slices"
	"strings"
	"testing"
)

// layers order the packages. Each imports from its own layer and earlier ones.
var layers = [][]string{
	{"fault", "tracks", "internal/frameset"},
	{
		"internal/parallel", "internal/arena", "internal/mask", "internal/window", "internal/simd",
		"internal/atomicfile", "internal/hint",
	},
	{
		"internal/model", "internal/query", "internal/scene", "internal/calibration", "internal/walltime", "internal/predicate",
		"internal/zone", "internal/segment", "internal/match", "internal/sqlpredicate",
	},
	{
		"internal/ingest", "internal/formats", "internal/footage", "internal/store", "internal/describe",
		"internal/stitch", "internal/weights", "internal/gauge", "internal/tally", "internal/labeltable",
		"internal/paint",
	},
	{"internal/train", "synth", "sqlgen", "internal/label"},
	{"pgext"},
	{"client", "importer", "watch"},
	{
		"internal/web", "internal/report", "internal/localpg", "internal/streetsim", "internal/demo", "internal/bench",
		"gocli",
	},
	{"integration"},
}

func layerOf(path string) int {
	path = strings.TrimPrefix(path, module)
	return slices.IndexFunc(layers, func(layer []string) bool { return within(path, layer...) })
}

func TestImportsPointToEarlierLayers(t *testing.T) {
	for _, p := range list(t, module+"...") {
		if layerOf(p.ImportPath) < 0 {
			t.Errorf("%s is in none of the layers", p.ImportPath)
			continue
		}
		for _, imported := range p.Imports {
			switch {
			case !strings.HasPrefix(imported, module):
			case layerOf(imported) > layerOf(p.ImportPath):
				t.Errorf("%s imports %s, of a later layer", p.ImportPath, imported)
			case within(imported, module+"pgext") && !within(p.ImportPath, module+"pgext"):
				t.Errorf("%s imports %s, which runs only in the server", p.ImportPath, imported)
			}
		}
	}
}

func TestProgramsLinkOnlyWhatTheyUse(t *testing.T) {
	for path, unwanted := range map[string][]string{
		"client": {module + "internal/describe", module + "internal/formats", "github.com/parquet-go"},
		"gocli":  {module + "internal/bench/study", "github.com/chromedp", "testing"},
	} {
		for _, dependency := range list(t, module+path)[0].Deps {
			if within(dependency, unwanted...) {
				t.Errorf("%s links %s", path, dependency)
			}
		}
	}
}
