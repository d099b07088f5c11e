package ingest

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// cameraColumns tell the streams of one table apart. They are written as PlainName gives them.
var cameraColumns = strings.Fields("camera cam cameraid camid cameraname cameraindex " +
	"stream streamid streamname sourceid sensorid padindex")

// cameras returns an attribute that puts the boxes of several cameras in one video, and the camera of each tag.
// It returns "" if there is none, or if the ground gives them one map.
func (b *builder) cameras() (key string, ofTag []string) {
	c := b.collector
	placed := slices.Contains(c.keys, tracks.GroundX) || slices.Contains(c.keys, latitude)
	if placed || b.video.source.units().onGround() || c.options.IDs == KeepIDs {
		return "", nil
	}
	for _, key := range c.keys {
		if !slices.Contains(cameraColumns, PlainName(key)) {
			continue
		}
		spellings := map[string]string{}
		ofTag = make([]string, len(b.tags))
		for i := range b.tags {
			name := b.attribute(entry{tag: int32(i)}, key)
			if _, seen := spellings[tracks.Fold(name)]; !seen {
				spellings[tracks.Fold(name)] = name
			}
			ofTag[i] = spellings[tracks.Fold(name)]
		}
		if delete(spellings, ""); len(spellings) > 1 {
			return key, ofTag
		}
	}
	return "", nil
}

// videos builds the video of some records or, if they have the boxes of several cameras, one for each.
func (b *builder) videos(records *videoRecords) iter.Seq2[*tracks.Video, error] {
	return func(yield func(*tracks.Video, error) bool) {
		b.video = records
		b.index()
		key, ofTag := b.cameras()
		if key == "" {
			yield(b.build())
			return
		}
		byCamera := map[string][]entry{}
		for _, e := range b.entries {
			byCamera[ofTag[e.tag]] = append(byCamera[ofTag[e.tag]], e)
		}
		cameras := slices.SortedFunc(maps.Keys(byCamera), compareNames)
		if b.collector.options.IDs != RepairIDs || cameras[0] == "" {
			yield(nil, errCameras(key, records.name, cameras))
			return
		}
		b.collector.Report.Recognize("several cameras in column %q, so each has a video named VIDEO/CAMERA; "+
			"if they share one picture, give %s", key, keepIDsOption())
		ids := slices.Clone(b.ids)
		for _, camera := range cameras {
			own := *records
			own.name += "/" + camera
			b.video, b.entries = &own, byCamera[camera]
			copy(b.ids, ids)
			maps.DeleteFunc(b.idIndex, func(_ string, index int) bool { return index < 0 }) // see newID
			if _, described := records.source.videos[own.name]; !described {
				records.source.Describe(own.name, tracks.Info{Camera: camera})
			}
			if !yield(b.build()) {
				return
			}
		}
	}
}

func errCameras(key, video string, cameras []string) error {
	return fault.New(fault.BadValue, "column %q puts the boxes of several cameras in video %q: %s",
		key, video, fault.List(cameras)).
		WithHint("make a video of each with %s, or add the camera to the names in a video column; "+
			"if they share one picture, give %s", hint.Columns("video="+key), keepIDsOption())
}
