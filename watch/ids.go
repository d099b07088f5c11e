package watch

import (
	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// checkIDs looks among the tracks around a window for ids that an import would split or merge, which a watch cannot.
// It refuses them in a new watch. One that is running goes on, since its alerts may be relied on.
func (b *batch) checkIDs(v *video, ids []string, shares map[string][]*tracks.Object, through int32) error {
	behind, _ := scene.Context(v.row.FPS)
	if b.settings.KeepIDs || !b.firstCopy && through < v.idsChecked+int32(behind) {
		return nil
	}
	v.idsChecked = through
	part := &tracks.Video{Name: v.row.Name, Info: v.row.Info()}
	for _, id := range ids {
		part.Objects = append(part.Objects, ingest.Fill(v.objects[id].outline, shares[id]))
	}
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
