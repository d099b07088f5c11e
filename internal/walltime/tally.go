package walltime

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Tally counts events in each period and group, beside the footage observed there.
type Tally struct {
	period Period
	cells  map[cellKey]*Cell
}

// Cell is one period of one group.
type Cell struct {
	Start    time.Time // zero under Whole
	Group    string
	Observed time.Duration
	Events   map[string]int // by kind
}

// cellKey has the offset too, so that cameras in different zones are each counted by their own clock.
type cellKey struct {
	start  int64
	offset int
	group  string
}

// NewTally makes an empty tally.
func NewTally(period Period) *Tally { return &Tally{period, map[cellKey]*Cell{}} }

func (t *Tally) cell(start time.Time, group string) *Cell {
	_, offset := start.Zone()
	key := cellKey{start.Unix(), offset, group}
	if t.cells[key] == nil {
		t.cells[key] = &Cell{Start: start, Group: group, Events: map[string]int{}}
	}
	return t.cells[key]
}

// Observe adds footage. Its periods get a cell even if nothing happens in them; others get none.
func (t *Tally) Observe(group string, start, end time.Time) {
	for period, observed := range t.period.Split(start, end) {
		t.cell(period, group).Observed += observed
	}
}

// Count adds an event of some kind.
func (t *Tally) Count(group string, at time.Time, kind string) {
	t.cell(t.period.Floor(at), group).Events[kind]++
}

// Len is the number of cells.
func (t *Tally) Len() int { return len(t.cells) }

// Cells lists them by time, and then by group.
func (t *Tally) Cells() []*Cell {
	keys := slices.SortedFunc(maps.Keys(t.cells), func(a, b cellKey) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.group, b.group), cmp.Compare(a.offset, b.offset))
	})
	cells := make([]*Cell, len(keys))
	for i, key := range keys {
		cells[i] = t.cells[key]
	}
	return cells
}
