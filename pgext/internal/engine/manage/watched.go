package manage

import (
	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// checkUnwatched refuses a change to videos (all, if nil) that their watch would undo. Instead says what lasts.
func checkUnwatched(d *dataset.Dataset, videos []string, instead string) error {
	watched, err := pgcall.Value[*string](d.Call, `select min(video) from equivocal.watched_videos
		where dataset = $1 and ($2 is null or video = any ($2))`, d.Name, videos)
	if err != nil || watched == nil {
		return err
	}
	return fault.New(fault.InUse, "video %q follows a table, from which this change would be replaced", *watched).
		WithHint("%s; or first end the watch with: "+hint.Either("SELECT equivocal.unwatch(%s)", "equivocal unwatch %s"),
			instead, hint.Name(d.Name))
}
