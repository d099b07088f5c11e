package task

import (
	"errors"
	"slices"

	"equivocal/fault"
	"equivocal/internal/frameset"
	"equivocal/internal/label"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

var labelSources = []string{string(synth.Example), string(synth.Asked), string(synth.Result)}

// Label is label.
func Label(c *pgcall.Call) error {
	var (
		given    label.Label
		positive *bool
		source   *string
		frames   frameset.Multirange
	)
	d, name, err := taskArgs(c, &given.Segment, &positive, &source, &given.Objects, &frames)
	if err != nil {
		return err
	}
	if err := checkSource(pgcall.OrZero(source)); err != nil {
		return err
	}
	given.Verdict, given.Source = verdictOf(positive), synth.Source(pgcall.OrZero(source))
	given.Objects = distinct(given.Objects)
	if given.Frames, err = checkFrames(frames); err != nil {
		return err
	}
	if positive == nil {
		return removeLabel(d, name, given)
	}
	return giveLabel(d, name, given)
}

// Skip is skip. It leaves a label as it is, since a labelled segment is not asked about either.
func Skip(c *pgcall.Call) error {
	given := label.Label{Source: synth.Example}
	d, name, err := taskArgs(c, &given.Segment)
	if err != nil {
		return err
	}
	return giveLabel(d, name, given)
}

// giveLabel makes the task if need be.
func giveLabel(d *dataset.Dataset, name string, given label.Label) error {
	t, exists, err := lockTask(d, name)
	if err != nil {
		return err
	}
	if err := t.locate(&given); err != nil {
		return err
	}
	if err := t.checkLabel(given); err != nil {
		return err
	}
	if !exists {
		if err := t.store(); err != nil {
			return err
		}
	}
	if last, _ := lastQuestionKey.For(t.name).Get(d.Cache); given.Source == "" && last == given.Segment {
		given.Source = synth.Asked
	}
	return t.revise(given)
}

func removeLabel(d *dataset.Dataset, name string, given label.Label) error {
	t, exists, err := lockTask(d, name)
	if err != nil {
		return err
	}
	if !exists {
		return noTask(d, name)
	}
	err = t.locate(&given)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.Unknown {
		return t.removeOrphans(given.Segment, refusal)
	}
	if err != nil {
		return err
	}
	return t.changeLabels(given.Video, given.Span.Union(given.Frames), func(stored []label.Label) []label.Label {
		return label.Remove(stored, given)
	})
}

// removeOrphans removes the labels of a segment that is gone. If there are none, the name is a mistake.
func (t *task) removeOrphans(segment string, unknown error) error {
	removed, err := t.d.Call.Exec("delete from equivocal.labels where dataset = $1 and task = $2 and segment = $3",
		t.d.Name, t.name, segment)
	if err != nil || removed > 0 {
		return err
	}
	return unknown
}

// locate gives a label the video and the frames of its segment.
func (t *task) locate(l *label.Label) error {
	var span, frames frameset.Multirange
	l.Video = &label.Video{}
	err := t.d.Call.QueryRow(`select multirange(int4range(s.first_frame, s.last_frame, '[]')), `+videoColumns+`
		from equivocal.segments s join equivocal.videos v using (dataset, video) where dataset = $1 and segment = $2`,
		t.d.Name, l.Segment).
		Scan(&span, &l.Video.Name, &frames, &l.Video.SegmentFrames, &l.Video.FPS, &l.Video.StartFrame)
	if errors.Is(err, pgcall.ErrNoRows) {
		return t.d.NotFound("segment", l.Segment,
			"select segment from equivocal.segments where dataset = $1 order by video, first_frame")
	}
	l.Span, l.Video.Frames = frameset.FromMultirange(span), frameset.FromMultirange(frames)
	return err
}

func (t *task) checkLabel(l label.Label) error {
	videos, err := t.videos()
	if err != nil {
		return err
	}
	if err := t.checkPasses(videos, l.Segment, l.Video.Name); err != nil {
		return err
	}
	if len(l.Frames) > 0 && !l.Frames.Overlaps(l.Span) {
		return fault.New(fault.BadValue, "segment %q has none of the frames %.100s", l.Segment, l.Frames).
			WithHint("it has the frames %s, as its video numbers them", l.Span)
	}
	if len(l.Objects) == 0 {
		return nil
	}
	if !l.Span.Covers(l.Frames) {
		return (&scoredVideo{Video: l.Video}).checkIDs(t.d, l.Objects)
	}
	opened, err := t.d.Segments.Fetch([]string{l.Segment}, false, nil)
	if err != nil {
		return err
	}
	return opened[0].CheckIDs(l.Segment, l.Objects)
}

func checkSource(source string) error {
	if source != "" && !slices.Contains(labelSources, source) {
		return fault.NotFound("source", source, labelSources)
	}
	return nil
}

func checkFrames(ranges frameset.Multirange) (frameset.Set, error) {
	frames := frameset.FromMultirange(ranges)
	for _, r := range ranges {
		if !r.Lower.Valid || !r.Upper.Valid || r.Lower.Int32 < 0 || len(frames) < len(ranges) {
			return nil, fault.New(fault.BadValue, "each range of frames needs a first and a last frame number").
				WithHint("write them as in '{[120,151],[160,170]}'")
		}
	}
	return frames, nil
}

// distinct keeps the first of each id, and an empty list apart from none.
func distinct(ids []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(ids, func(id string) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

// checkOwn refuses a segment that does not exist, or that the task's filter leaves out.
func (t *task) checkOwn(segments []string) error {
	if err := t.d.CheckSegments(segments); err != nil {
		return err
	}
	videos, err := t.videos()
	if err != nil || videos == nil {
		return err
	}
	for row := range t.d.Call.Query(
		"select segment, video from equivocal.segments where dataset = $1 and segment = any ($2)", t.d.Name, segments) {
		if err := row.Err(); err != nil {
			return err
		}
		if err := t.checkPasses(videos, string(row.Values[0]), string(row.Values[1])); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) checkPasses(videos []string, segment, video string) error {
	if passes(videos, video) {
		return nil
	}
	return fault.New(fault.BadValue,
		"segment %q is in a video that the task's filter %.200s leaves out", segment, t.filter).
		WithHint("choose another segment, or widen the filter")
}

// passes tests a video against the result of task.videos.
func passes(videos []string, video string) bool {
	_, found := slices.BinarySearch(videos, video)
	return found || videos == nil
}
