package watch

import (
	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/internal/scene"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// objectShares has the boxes of each id, chunk by chunk.
type objectShares map[string][]*tracks.Object

// checkRepairs looks around a window for ids and timestamps that an import would repair, which a watch cannot.
// It refuses them in a new watch. One that is running goes on, since its alerts may be relied on.
func (b *batch) checkRepairs(v *video, chunks tracks.Span, ids []string, shares objectShares, through int32) error {
	behind, _ := scene.Context(v.row.FPS)
	var stamps []walltime.Stamp
	for number := chunks.First; number <= chunks.Last; number++ {
		stamps = append(stamps, v.chunks[number].Stamps...)
	}
	if b.settings.KeepIDs && stamps == nil || !b.firstCopy && through < v.checked+int32(behind) {
		return nil
	}
	v.checked = through
	part := &tracks.Video{Name: v.row.Name, Info: v.row.Info()}
	for _, id := range ids {
		part.Objects = append(part.Objects, ingest.Fill(v.objects[id].outline, shares[id]))
	}
	if err := ingest.CheckSteady(part, stamps); err != nil {
		if b.firstCopy {
			return err
		}
		b.notes.seldom("rate", "warning: %v", err)
	}
	if b.settings.KeepIDs {
		return nil
	}
	return b.checkIDs(v, part)
}

func (b *batch) checkIDs(v *video, part *tracks.Video) error {
	doubt, err := ingest.DoubtIDs(part)
	if err != nil || doubt == "" {
		return err
	}
	const advice = "give each object one id of its own, or use load, which repairs ids; " +
		"to take them as they are, give %s"
	option := hint.Either("KeepIDs", "--keep-ids")
	if b.firstCopy {
		return fault.New(fault.Unsupported, "in video %q, %s, which a watch cannot repair", v.row.Name, doubt).
			WithHint(advice, option)
	}
	b.notes.seldom("ids", "warning: in video %q, %s, so events may be wrong; "+advice, v.row.Name, doubt, option)
	return nil
}
