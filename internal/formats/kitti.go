package formats

import (
	"context"
	"strings"

	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

const kittiFPS = 10

// Columns of a KITTI tracking file.
const (
	kittiFrame     = 0
	kittiID        = 1
	kittiType      = 2
	kittiTruncated = 3
	kittiOccluded  = 4
	kittiBox       = 6
	kittiScore     = 17
)

var kitti = bareFormat{
	name:    "KITTI",
	columns: "frame, id, type, truncated, occluded, alpha, left, top, right, bottom, height, width, length, x, y, z, rotation and perhaps a score",
	fits: func(cells []string) bool {
		return (len(cells) == kittiScore || len(cells) == kittiScore+1) &&
			allNumbers(cells[:kittiType]) && !ingest.IsNumber(cells[kittiType]) && allNumbers(cells[kittiTruncated:])
	},
}

func readKITTI(ctx context.Context, f *file) error {
	video := f.video()
	f.Describe(video, tracks.Info{FPS: kittiFPS, Moving: true})
	f.Report().Assume("KITTI tracking files: %d frames a second unless %s says otherwise, from a moving camera",
		kittiFPS, hint.Either("FPS", "--fps"))
	if err := followEgo(ctx, f, video); err != nil {
		return err
	}
	return kitti.read(ctx, f, video, func(row *bareRow) string {
		if strings.EqualFold(row.cells[kittiType], "DontCare") {
			return "DontCare regions"
		}
		row.locate(kittiFrame, kittiID, kittiBox, ingest.Corners)
		row.attribute(tracks.Class, row.cells[kittiType])
		kittiLevel(row, "truncated", kittiTruncated)
		kittiLevel(row, "occluded", kittiOccluded)
		kittiSolid(row)
		if len(row.cells) > kittiScore {
			row.number(tracks.Score, kittiScore)
		}
		return ""
	})
}

// kittiLevel reads a level from 0 to 3. Trackers write -1 there, or copy a detector's fraction.
func kittiLevel(row *bareRow, key string, column int) {
	if level := row.whole(column); len(level) == 1 {
		row.attribute(key, level)
	}
}
