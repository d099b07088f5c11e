package labeltable

import (
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// boris is what BORIS's tabular export needs remembered. It has a row for each start and each stop.
type boris struct {
	titleOffset string
	started     map[state]started
}

// state is what can go on only once at a time, but for its modifiers.
type state struct{ observation, video, subject, behavior string }

type started struct {
	row   int
	time  string
	depth int
}

// SetTitles takes the rows above the header, in which BORIS 7 describes the observation.
func (r *Reader) SetTitles(rows [][]string) error {
	files := 0
	for _, row := range rows {
		switch name := ingest.PlainName(strings.Join(row[:min(len(row), 1)], "")); {
		case name == "timeoffsets" && len(row) > 1:
			r.titleOffset = row[1]
		case name == "player1":
			files++
		}
	}
	if files > 1 {
		return errSeveralFiles()
	}
	return nil
}

// checkMedia refuses an observation whose times run on through several files, as in "player #1:a.mp4;b.mp4".
func (r *Reader) checkMedia(cell func(int) string) error {
	firstPlayer, _, _ := strings.Cut(cell(r.allMedia), "|")
	if r.observation >= 0 && strings.Contains(firstPlayer+cell(r.video), ";") {
		return errSeveralFiles()
	}
	return nil
}

func errSeveralFiles() error {
	return fault.New(fault.Unsupported,
		"the observation plays several media files in a row, so its times are not those of a video").
		WithHint("give a table of video, start_time and end_time, with times from the start of each video")
}

// addEdge takes a START, a STOP or a POINT. A bout that is never stopped has no Seconds.
func (r *Reader) addEdge(row Row, cell func(int) string) (err error) {
	key, time := state{cell(r.observation), row.Video, row.Subject, tracks.Fold(row.Behavior)}, cell(r.time)
	if row.Seconds, err = r.readSeconds(time, time, cell(r.offset)); err != nil {
		return err
	}
	open, isOpen := r.started[key]
	switch status := strings.ToUpper(cell(r.status)); {
	case status == "POINT":
		r.rows = append(r.rows, row)
	case status == "START" && isOpen: // with another modifier
		r.started[key] = started{open.row, open.time, open.depth + 1}
	case status == "START":
		if r.started == nil {
			r.started = map[state]started{}
		}
		row.Seconds = nil
		r.started[key], r.rows = started{len(r.rows), time, 1}, append(r.rows, row)
	case status != "STOP":
		return fault.New(fault.BadValue, "the status is %.40q, and not START, STOP or POINT", cell(r.status))
	case !isOpen:
		return fault.New(fault.Malformed, "%q stops, but has not started", row.Behavior)
	case open.depth > 1:
		r.started[key] = started{open.row, open.time, open.depth - 1}
	default:
		delete(r.started, key)
		r.rows[open.row].Seconds, err = r.readSeconds(open.time, time, cell(r.offset))
	}
	return err
}
