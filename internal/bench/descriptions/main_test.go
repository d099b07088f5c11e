package main

import (
	"fmt"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

func printed(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), args, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCoverageCountsSentences(t *testing.T) {
	path := pgtest.WriteFile(t, "sentences.txt", "a red car turns left\n\na car is zorbling\n")
	if got := printed(t, "coverage", path); !strings.HasSuffix(got, path+",2,2,1,,\n") {
		t.Errorf("want 2 sentences, 2 graphs and 1 with every word known, in:\n%s", got)
	}
}

func TestDescriptionsOnKITTI(t *testing.T) {
	t.Parallel()
	truth, tracker := pgtest.SharedFile(t, "data/kitti"), pgtest.SharedFile(t, "data/kitti-tracker")
	table := printed(t, "kitti", truth, tracker)
	for row, floor := range map[string]float64{"true,66,34,learned,all,": 0.85, "tracker,44,23,learned,all,": 0.6} {
		_, figures, _ := strings.Cut(table, "\n"+row)
		var precision, recall, f1 float64
		if _, err := fmt.Sscanf(figures, "%f,%f,%f", &precision, &recall, &f1); err != nil || f1 < floor {
			t.Errorf("%s has F1 %v, error %v, in:\n%s", row, f1, err, table)
		}
	}
}
