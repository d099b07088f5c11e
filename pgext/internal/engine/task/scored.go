package task

import (
	"math"
	"path"
	"strings"

	"equivocal/fault"
	"equivocal/internal/frameset"
	"equivocal/internal/hint"
	"equivocal/internal/label"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// scoredVideo is one that a table of labels names.
type scoredVideo struct {
	*label.Video
	ids map[string]bool // once they were needed
}

// video finds one by its name or, failing that, by the name of its footage's file.
func (x *labelTable) video(name string) (*scoredVideo, error) {
	if known := x.named[name]; known != nil {
		return known, nil
	}
	file := path.Base(strings.ReplaceAll(name, `\`, "/"))
	matches, err := pgcall.Value[[]string](x.d.Call, `select coalesce(
		(select array[video] from equivocal.videos where dataset = $1 and video = $2),
		array(select video from equivocal.videos where dataset = $1
			and ($2 = '' or video in ($3, $4) or right(footage, length($3) + 1) = '/' || $3) limit 2))`,
		x.d.Name, name, file, strings.TrimSuffix(file, path.Ext(file)))
	switch {
	case err != nil:
		return nil, err
	case len(matches) != 1 && name == "":
		return nil, fault.New(fault.BadValue, "the row names no video, and the dataset does not have just one").
			WithHint("give the table a column video")
	case len(matches) > 1:
		return nil, fault.New(fault.BadValue, "%q may be any of the videos %s", name, fault.List(matches))
	case len(matches) == 0:
		return nil, x.d.CheckVideos([]string{name})
	case matches[0] != name:
		x.named[name], err = x.video(matches[0])
		return x.named[name], err
	}
	videos, err := readVideos(x.d, matches)
	if err != nil {
		return nil, err
	}
	x.named[name] = &scoredVideo{Video: videos[name]}
	return x.named[name], nil
}

// framesAt leaves out the frame at the end, which is the first without the event, unless it is the only one.
func (v *scoredVideo) framesAt(seconds [2]float64) (frameset.Set, error) {
	if v.FPS == 0 {
		return nil, fault.New(fault.NotReady, "video %q has no frame rate, so its times cannot be placed", v.Name).
			WithHint("set it with %s", hint.FPS())
	}
	if !(seconds[0] <= seconds[1]) {
		return nil, fault.New(fault.BadValue, "the end, %g s, is before the start, %g s", seconds[1], seconds[0])
	}
	first := float64(v.StartFrame) + math.Round(seconds[0]*v.FPS)
	last := max(first, float64(v.StartFrame)+math.Round(seconds[1]*v.FPS)-1)
	if last < 0 || first > tracks.MaxFrame {
		return nil, nil
	}
	return frameset.Of(int32(max(first, 0)), int32(min(last, tracks.MaxFrame))), nil
}

// checkIDs allows any object of the video, since one may be hidden for all of a bout.
func (v *scoredVideo) checkIDs(d *dataset.Dataset, ids []string) error {
	if err := v.readIDs(d); err != nil {
		return err
	}
	for _, id := range ids {
		if !v.ids[id] {
			return fault.New(fault.Unknown, "video %q has no object %q", v.Name, id)
		}
	}
	return nil
}

func (v *scoredVideo) readIDs(d *dataset.Dataset) error {
	if v.ids != nil {
		return nil
	}
	v.ids = map[string]bool{}
	return d.Segments.Scan(dataset.Selection{Videos: []string{v.Name}}, func(batch dataset.Batch) error {
		for _, s := range batch.Scenes() {
			for object := range s.Objects {
				v.ids[s.ID(object)] = true
			}
		}
		return nil
	})
}
