package task

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"equivocal/fault"
	"equivocal/internal/frameset"
	"equivocal/internal/ingest"
	"equivocal/internal/label"
	"equivocal/internal/labeltable"
	"equivocal/synth"
	"equivocal/tracks"
)

// labelTable is a table's rows, as labels of the dataset's videos.
type labelTable struct {
	*task
	labels []label.Label
	scored []*label.Video // those that its bouts, of any behaviour, are from

	named    map[string]*scoredVideo // by what the table calls them
	earlier  map[string]placed       // by what they are about
	leftOut  map[string][]string     // places, by the reason
	subjects []string                // that are not ids
}

type placed struct {
	place string
	index int
}

var verdicts = [...]synth.Verdict{labeltable.Yes: synth.Yes, labeltable.No: synth.No, labeltable.Skip: synth.Unknown}

func (t *task) resolve(rows []labeltable.Row) (*labelTable, error) {
	table := &labelTable{
		task: t, named: map[string]*scoredVideo{}, earlier: map[string]placed{}, leftOut: map[string][]string{},
	}
	onSegments := 0
	for i, row := range rows {
		row.Place = cmp.Or(row.Place, fmt.Sprint("label ", i+1))
		if row.Verdict != labeltable.Undecided && (row.Segment != "" || row.Frame != nil) && row.Frames == nil {
			onSegments++
		}
		if onSegments > synth.MaxLabels {
			return nil, fault.New(fault.OverLimit,
				"%s: a task learns from at most %d labels", row.Place, synth.MaxLabels).
				WithHint("give it a few dozen, and let it ask for those that it needs")
		}
		rows[i] = row
	}
	for _, row := range rows {
		l, ok, err := table.labelOf(row)
		if err != nil {
			return nil, ingest.At(row.Place, err)
		}
		if !ok {
			continue
		}
		if err := table.add(l, row.Place); err != nil {
			return nil, err
		}
	}
	if places := table.leftOut[beyondTracks]; places != nil && len(table.labels) == 0 {
		return nil, fault.New(fault.BadValue, "%s: no bout is in frames that have tracks", places[0]).
			WithHint("times count seconds from the start of the footage, and frames are numbered as in the tracks")
	}
	return table, nil
}

const (
	beyondTracks  = "bouts in frames without tracks"
	outsideFilter = "bouts in videos outside the task's filter"
)

// labelOf gives false for a row that is left out.
func (x *labelTable) labelOf(row labeltable.Row) (l label.Label, ok bool, err error) {
	switch {
	case row.Verdict < 0 || int(row.Verdict) >= len(verdicts):
		return l, false, fault.New(fault.BadValue, "unknown verdict %d", row.Verdict)
	case row.Verdict == labeltable.Undecided && row.Video == "" && row.Behavior == "":
		x.leftOut["rows without a label"] = append(x.leftOut["rows without a label"], row.Place)
		return l, false, nil
	case row.Verdict == labeltable.Undecided && (row.Segment != "" || row.Frame != nil):
		return l, false, nil
	}
	l = label.Label{
		Segment: row.Segment, Verdict: verdicts[row.Verdict], Source: synth.Source(row.Source),
		Objects: distinct(row.Objects),
	}
	if err := checkSource(row.Source); err != nil {
		return l, false, err
	}
	if l.Frames, err = frameset.Check(row.Frames); err != nil {
		return l, false, err
	}
	if row.Segment == "" && row.Frame == nil {
		ok, err = x.placeInVideo(&l, row)
		return l, ok, err
	}
	return l, true, x.placeOnSegment(&l, row)
}

func (x *labelTable) placeOnSegment(l *label.Label, row labeltable.Row) error {
	if row.Segment == "" {
		video, err := x.video(row.Video)
		if err != nil {
			return err
		}
		l.Segment = video.SegmentAt(*row.Frame)
		if *row.Frame < 0 || video.SegmentFrames == 0 && !video.Frames.Overlaps(frameset.Of(*row.Frame, *row.Frame)) {
			return errNoSegmentAt(row)
		}
	}
	err := x.locate(l)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.Unknown && row.Segment == "" {
		return errNoSegmentAt(row)
	}
	if err != nil {
		return err
	}
	if row.Seconds != nil {
		video, err := x.video(l.Video.Name)
		if err != nil {
			return err
		}
		if l.Frames, err = video.framesAt(*row.Seconds); err != nil {
			return err
		}
	}
	if row.Span != nil && *row.Span != l.Span.Bounds() {
		if l.Frames, err = frameset.Check([]tracks.Span{*row.Span}); err != nil {
			return err
		}
	}
	if l.Verdict == synth.Unknown {
		l.Objects, l.Frames = nil, nil
	}
	return x.checkLabel(*l)
}

func errNoSegmentAt(row labeltable.Row) error {
	return fault.New(fault.Unknown, "video %q has no segment at frame %d", row.Video, *row.Frame)
}

// placeInVideo is for a bout, or for a label whose segment was cut differently.
func (x *labelTable) placeInVideo(l *label.Label, row labeltable.Row) (ok bool, err error) {
	video, err := x.video(row.Video)
	if err != nil {
		return false, err
	}
	passing, err := x.videos()
	if err != nil {
		return false, err
	}
	inFilter := passes(passing, video.Name)
	if inFilter && row.Span == nil && !slices.Contains(x.scored, video.Video) {
		x.scored = append(x.scored, video.Video)
	}
	if row.Verdict == labeltable.Undecided {
		return false, nil
	}
	if row.Seconds != nil {
		if l.Frames, err = video.framesAt(*row.Seconds); err != nil {
			return false, err
		}
	}
	if row.Span != nil {
		if l.Span, err = frameset.Check([]tracks.Span{*row.Span}); err != nil {
			return false, err
		}
	}
	if l.Extent() == nil && row.Seconds == nil {
		return false, fault.New(fault.BadValue, "the bout has no end")
	}
	if tracked := l.Extent().Overlaps(video.Frames); !inFilter || !tracked {
		reason := map[bool]string{true: beyondTracks, false: outsideFilter}[inFilter]
		x.leftOut[reason] = append(x.leftOut[reason], row.Place)
		return false, nil
	}
	l.Video, l.Source = video.Video, cmp.Or(l.Source, synth.Example)
	l.Segment = l.Home()
	return true, x.checkObjects(l, video, row.Subject)
}

func (x *labelTable) checkObjects(l *label.Label, video *scoredVideo, subject string) error {
	if len(l.Objects) == 0 && subject == "" {
		return nil
	}
	if err := video.checkIDs(x.d, l.Objects); err != nil {
		return err
	}
	if video.ids[subject] {
		l.Objects = distinct(slices.Insert(l.Objects, 0, subject))
	} else if subject != "" && !slices.Contains(x.subjects, subject) {
		x.subjects = append(x.subjects, subject)
	}
	return nil
}

// add refuses rows that contradict each other, and joins the stretches of one event in one segment.
func (x *labelTable) add(l label.Label, place string) error {
	about := func(objects []string, frames frameset.Set) string {
		return fmt.Sprintf("%q %v %q %v", l.Video.Name, l.Span, objects, frames)
	}
	keys := []string{about(l.Objects, l.Frames)}
	if l.Span != nil && l.Verdict == synth.Yes {
		keys = append(keys, about(nil, nil)) // which a no on all of the segment has
	}
	for _, key := range keys {
		other, seen := x.earlier[key]
		if seen && x.labels[other.index].Verdict != l.Verdict {
			return fault.New(fault.BadValue, "%s and %s disagree about segment %q", other.place, place, l.Segment).
				WithHint("a segment is positive if it shows the event anywhere")
		}
	}
	if l.Span != nil && l.Verdict == synth.Yes && l.Frames != nil {
		event := "yes " + about(l.Objects, nil)
		if other, seen := x.earlier[event]; seen {
			l.Frames = l.Frames.Union(x.labels[other.index].Frames)
		}
		keys = append(keys, event)
	}
	for _, key := range keys {
		x.earlier[key] = placed{place, len(x.labels)}
	}
	x.labels = append(x.labels, l)
	return nil
}

func (x *labelTable) notify() error {
	for _, reason := range slices.Sorted(maps.Keys(x.leftOut)) {
		places := x.leftOut[reason]
		if err := x.d.Call.Notice("left out: %s: %d, the first in %s", reason, len(places), places[0]); err != nil {
			return err
		}
	}
	if x.subjects == nil {
		return nil
	}
	return x.d.Call.Notice("subjects that are not the ids of objects are left out of their bouts: %s",
		fault.List(x.subjects))
}
