package formats

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/ingest"
)

func TestTasksWithOneStemKeepTheirFolders(t *testing.T) {
	var tasks []string
	locations := []string{"s3://lot/a/east/am.mp4?sig=1", "s3://lot/b/east/am.mp4", "s3://lot/a/east/pm.mp4"}
	for _, location := range locations {
		tasks = append(tasks, fmt.Sprintf(`{"data": {"video": %q}, "annotations": [{"result": [{"from_name": "box",
			"value": {"sequence": [{"frame": 1, "enabled": false, "x": 5, "y": 5, "width": 9, "height": 9}]}}]}]}`,
			location))
	}
	collector := ingest.New(ingest.Options{Width: 100, Height: 100})
	defer collector.Close()
	export := strings.NewReader("[" + strings.Join(tasks, ",") + "]")
	err := Read(t.Context(), collector, []string{"-"}, Options{Stdin: export})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for video, err := range collector.Videos(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, video.Name+" "+video.Source)
	}
	slices.Sort(got)
	want := []string{"a/east/am lot/a/east/am.mp4", "b/east/am lot/b/east/am.mp4", "pm lot/a/east/pm.mp4"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
