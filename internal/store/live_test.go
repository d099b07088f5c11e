package store

import (
	"slices"
	"strings"
	"testing"

	"equivocal/internal/segment"
)

// ledger is a transaction that answers the next deletion as it is told to, and notes whose labels are released.
type ledger struct {
	videos, segments []string
	released         []string
}

func (l *ledger) AddSegments(string, []Segment) error { return nil }

func (l *ledger) Call(sql string, args []any, into ...any) error {
	if strings.Contains(sql, "release_labels") {
		l.released, _ = args[1].([]string)
	}
	if strings.Contains(sql, "delete from") {
		for i, answer := range [][]string{l.videos, l.segments} {
			target, _ := into[i].(*[]string)
			*target = answer
		}
		l.videos, l.segments = nil, nil
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlySegmentsThatDoNotComeBackLoseTheirLabels(t *testing.T) {
	tx := &ledger{}
	live := NewLive(tx, "d")
	replace := func(deleted, written string) {
		tx.segments = strings.Fields(deleted)
		tx.videos = slices.Repeat([]string{"v"}, len(tx.segments))
		var rows []Segment
		for name := range strings.FieldsSeq(written) {
			rows = append(rows, Segment{"v", segment.Row{Name: name}})
		}
		must(t, live.ReplaceSegments(nil, rows))
	}
	v := &Video{Name: "v", Boxes: 1, SegmentCount: 4}
	replace("v:0 v:20 v:40", "v:0")
	must(t, live.UpdateVideos([]*Video{v}))
	replace("", "v:40 v:80 v:100") // a later round
	must(t, live.UpdateVideos([]*Video{v, {Name: "emptied"}}))
	if v.SegmentCount != 5 {
		t.Errorf("the video counts %d segments, want 5", v.SegmentCount)
	}
	tx.videos, tx.segments = []string{"emptied"}, []string{"emptied:0"}
	deleted, _, err := live.Finish(false)
	must(t, err)
	if !slices.Equal(deleted, []string{"emptied"}) || !slices.Equal(tx.released, []string{"emptied:0", "v:20"}) {
		t.Errorf("deleted %q, and released the labels of %q", deleted, tx.released)
	}
}
