package formats

import (
	"cmp"
	"maps"
	"slices"
	"unique"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// keep checks texts, and copies them out of the reader's memory.
func keep(texts ...*string) error {
	for _, text := range texts {
		if err := ingest.CheckText(*text); err != nil {
			return err
		}
		*text = unique.Make(*text).Value()
	}
	return nil
}

// statements are a side table's rows, by video. Each says one thing over some frames.
type statements[T comparable] struct {
	byVideo map[string][]statement[T]
	latest  map[videoStatement[T]]int // index in byVideo
	count   int
	matched int
}

type statement[T comparable] struct {
	what T
	span tracks.Span
	line int
}

type videoStatement[T comparable] struct {
	video string
	what  T
}

func newStatements[T comparable]() *statements[T] {
	return &statements[T]{byVideo: map[string][]statement[T]{}, latest: map[videoStatement[T]]int{}}
}

func (s *statements[T]) add(when *spanColumns, line int, cells []string, what T) error {
	video := cellAt(cells, when.video)
	span, err := when.span(cells)
	if err := cmp.Or(err, keep(&video)); err != nil {
		return err
	}
	key := videoStatement[T]{video, what}
	if i, seen := s.latest[key]; seen && s.byVideo[video][i].span.Last+1 == span.First {
		s.byVideo[video][i].span.Last = span.Last
		return nil
	}
	if s.count++; s.count > maxSideRows {
		return fault.New(fault.OverLimit, "the table has more than %d rows", maxSideRows).
			WithHint("sort it by frame, or give ranges as first_frame and last_frame")
	}
	s.latest[key], s.byVideo[video] = len(s.byVideo[video]), append(s.byVideo[video], statement[T]{what, span, line})
	return nil
}

// take returns the rows of a video, and those that name none.
func (s *statements[T]) take(video string) []statement[T] {
	taken := slices.Concat(s.byVideo[""], s.byVideo[video])
	delete(s.byVideo, video)
	return taken
}

// end reports the rows about other videos, and refuses a table that said nothing of this import.
func (s *statements[T]) end(source *ingest.Source) error {
	delete(s.byVideo, "")
	others := slices.Sorted(maps.Keys(s.byVideo))
	for _, video := range others {
		source.Report().LeaveOut("rows about videos that are not in this import", len(s.byVideo[video]), source.Place(s.byVideo[video][0].line))
	}
	if s.matched > 0 {
		return nil
	}
	err := fault.New(fault.BadValue, "no row is about an object in the tracks").WithHint("its ids and frames must be those of the track files")
	if len(others) > 0 {
		err = err.WithHint("it names the videos %s; %s without it lists those of the tracks",
			fault.List(others), hint.Either("DryRun", "--dry-run"))
	}
	return source.At(0, err)
}
