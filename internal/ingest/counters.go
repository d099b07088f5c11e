package ingest

import (
	"slices"
	"strconv"
	"sync/atomic"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// A column's name may promise an object, a frame or a video where its values only count the rows.

// fewestCounted is the fewest rows that show a column to count them, where another column could take its role.
const fewestCounted = 4

// distinct counts the different values of some columns taken together, and the rows that have a value in the last.
func (t *table) distinct(outer, inner int) (values, rows int) {
	seen := map[[2]string]bool{}
	for _, row := range t.sample {
		if cell := WholeText(cellOf(row, inner)); !isNoID(cell) {
			seen[[2]string{cellOf(row, outer), cell}] = true
			rows++
		}
	}
	return len(seen), rows
}

// neverRepeats reports whether a column has another value in each row of a video, and there are enough rows to tell.
func (t *table) neverRepeats(video, column, fewest int) bool {
	values, rows := t.distinct(video, column)
	return rows >= fewest && values == rows
}

// spansFrames reports whether the sample goes on long enough in its videos for an object to be seen twice.
func (t *table) spansFrames(video, frame int) bool {
	frames, _ := t.distinct(video, frame)
	videos, _ := t.distinct(-1, video)
	return frames >= max(fewestCounted-1, 2*videos)
}

// takeVideo passes over a "sequence" that numbers messages, or the points of each track.
func (t *table) takeVideo() int {
	frames, ids := t.candidates(RoleFrame), t.candidates(RoleID)
	for _, column := range t.candidates(RoleVideo) {
		m := t.meanings[column]
		if m.rank == 0 || m.name != "sequence" && m.name != "seq" || len(frames) == 0 || !t.survey(column).numeric() {
			continue
		}
		tracked := slices.ContainsFunc(ids, func(id int) bool { return !t.neverRepeats(column, id, fewestCounted) })
		if values, _ := t.distinct(-1, column); !tracked && values > 1 && t.spansFrames(-1, frames[0]) {
			t.used[column] = true
			t.source.Report().Assume("column %q is not kept: no object has one value of it twice, "+
				"so it is not the video; %s chooses", t.header[column], hint.Columns("video="+t.header[column]))
		}
	}
	return t.take(RoleVideo)
}

// takeRepeating is take, but prefers a column whose values come again to one that counts the rows.
func (t *table) takeRepeating(role Role, video int) int {
	columns := t.candidates(role)
	if len(columns) < 2 || t.meanings[columns[0]].rank == 0 || !t.neverRepeats(video, columns[0], fewestCounted) {
		return t.take(role)
	}
	for _, column := range columns[1:] {
		if values, rows := t.distinct(video, column); values < rows && t.tellsRowsApart(role, video, column) {
			t.used[columns[0]], t.used[column] = true, true
			t.source.Report().Assume("the %s is in column %q, since %q numbers the rows; %s chooses",
				role, t.header[column], t.header[columns[0]], hint.Columns(string(role)+"=NAME"))
			return column
		}
	}
	return t.take(role)
}

// tellsRowsApart reports whether a column, as the frame or the id, leaves few objects with two boxes in a frame.
func (t *table) tellsRowsApart(role Role, video, column int) bool {
	other := RoleFrame
	if role == RoleFrame {
		other = RoleID
	}
	for partner, m := range t.meanings {
		if m.role != other {
			continue
		}
		boxes := map[[3]string]bool{}
		_, rows := t.distinct(video, column)
		for _, row := range t.sample {
			if !isNoID(cellOf(row, column)) {
				boxes[[3]string{cellOf(row, video), cellOf(row, column), cellOf(row, partner)}] = true
			}
		}
		if 10*len(boxes) >= 9*rows {
			return true
		}
	}
	return false
}

// doubtID notes ids that seem to make an object of every box, for the end of the source to judge.
func (t *table) doubtID(l *Layout) {
	if l.single || t.meanings[l.id].rank == 0 {
		return
	}
	if !t.neverRepeats(l.video, l.id, restlessSample) || !t.spansFrames(l.video, l.moment()) {
		return
	}
	// A watch sees only the sample.
	if t.source.lone != nil || len(t.sample) >= SampleRows && t.isShuffled(l.moment()) {
		return
	}
	name := t.header[l.id]
	refusal := fault.New(fault.BadValue,
		"column %q has another value in every row, so it numbers rows or detections, not objects", name).
		WithHint("name the column of %s that has the object with %s, or run a tracker first; %s keeps each row as an object",
			fault.List(t.header), hint.Columns("id=NAME"), hint.Columns("id="+name))
	t.source.lone = &loneIDs{sampled: map[[2]string]bool{}, refusal: refusal}
	for _, row := range t.sample {
		if !isNoID(WholeText(cellOf(row, l.id))) {
			t.source.lone.sampled[l.identity(row)] = true
		}
	}
}

// loneIDs are those of a sample in which none came twice. The rest of the table may yet show them to be objects.
type loneIDs struct {
	sampled map[[2]string]bool
	rows    atomic.Int64 // that have one of them
	refusal error
}

func (l *Layout) identity(cells []string) [2]string {
	return [2]string{cellOf(cells, l.video), cellOf(cells, l.id)}
}

// checkLoneIDs refuses a table in which those ids have not come again.
func (s *Source) checkLoneIDs() error {
	if s.lone == nil || s.lone.rows.Load() > int64(len(s.lone.sampled)) {
		return nil
	}
	return s.At(0, s.lone.refusal)
}

func (t *table) isShuffled(frame int) bool {
	falls, last := 0, 0.0
	for _, row := range t.sample {
		number, _ := strconv.ParseFloat(cellOf(row, frame), 64) // one that is no number is refused in its turn
		if number < last {
			falls++
		}
		last = number
	}
	return 3*falls > len(t.sample)
}
