package watch

import (
	"errors"
	"slices"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/internal/scene"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// objectShares has the boxes of each id, chunk by chunk.
type objectShares map[string][]*tracks.Object

// checkRepairs looks around a window for timestamps and ids that an import would repair, which a watch cannot.
func (b *batch) checkRepairs(v *video, chunks tracks.Span, ids []string, shares objectShares, through int32) error {
	var stamps []walltime.Stamp
	for number := chunks.First; number <= chunks.Last; number++ {
		stamps = append(stamps, v.chunks[number].Stamps...)
	}
	behind, _ := scene.Context(v.row.FPS)
	idsDue := b.table.reader.SplitsIDs() && (b.firstCopy || through >= v.checked+int32(behind))
	if !idsDue && stamps == nil {
		return nil
	}
	part := &tracks.Video{Name: v.row.Name, Info: v.row.Info()}
	for _, id := range ids {
		part.Objects = append(part.Objects, ingest.Fill(v.objects[id].outline, shares[id]))
	}
	if err := ingest.CheckSteady(part, stamps); err != nil {
		return err
	}
	if err := v.checkPace(stamps); err != nil {
		return err
	}
	if !idsDue {
		return nil
	}
	v.checked = through
	return b.checkTwins(v, part)
}

// checkPace refuses stamps that pause, or keep another rate than the video's. A window is too short to show
// a small difference, so they are compared with a stamp from up to a minute before.
func (v *video) checkPace(stamps []walltime.Stamp) error {
	if len(stamps) == 0 {
		return nil
	}
	first := stamps[0]
	if v.earlierStamp == nil || v.earlierStamp.Frame >= first.Frame {
		v.earlierStamp = &first
	}
	err := walltime.CheckPace(slices.Insert(stamps, 0, *v.earlierStamp), v.row.FPS)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return fault.New(refusal.Code, "video %q: %s", v.row.Name, refusal.Message).
			WithHint("number the frames by their time, as round(seconds * fps), or %s", refusal.Hint)
	}
	if float64(first.Frame-v.earlierStamp.Frame) > 60*v.row.FPS {
		v.earlierStamp = &first
	}
	return err
}

// checkTwins refuses ids of one object in a new watch. One that is running goes on, since later frames may clear the doubt.
func (b *batch) checkTwins(v *video, part *tracks.Video) error {
	doubt, err := ingest.DoubtIDs(part)
	if err != nil || doubt == "" {
		return err
	}
	const advice = "give each object one id of its own, or use load, which repairs ids; " +
		"to take them as they are, give %s"
	option := keepIDsOption()
	if b.firstCopy {
		return fault.New(fault.Unsupported, "in video %q, %s, which a watch cannot repair", v.row.Name, doubt).
			WithHint(advice, option)
	}
	b.notes.seldom("ids", "warning: in video %q, %s, so events may be wrong; "+advice, v.row.Name, doubt, option)
	return nil
}
