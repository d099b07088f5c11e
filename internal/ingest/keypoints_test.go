package ingest

import (
	"slices"
	"testing"

	"equivocal/tracks"
)

func TestAnEmptyWatchedTableHasKeypoints(t *testing.T) {
	header := []string{"frame", "id", "x1", "y1", "x2", "y2", "head_x", "head_y"}
	reader, err := NewPartReader("rats", header, nil, TableOptions{Video: "cage"}, Options{}, &Report{})
	if err != nil {
		t.Fatal(err)
	}
	rows := [][]string{{"0", "1", "0", "0", "90", "90", "10", "20"}}
	part, err := reader.Read(slices.Values(rows), "cage", tracks.Info{}, &Report{})
	if err != nil {
		t.Fatal(err)
	}
	if o := part.Objects[0]; !slices.Equal(o.Keypoints(), []string{"head"}) || len(o.States) > 0 {
		t.Errorf("got the numbers %v and the states %v", o.Numbers, o.States)
	}
}
