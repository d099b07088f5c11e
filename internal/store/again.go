package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"equivocal/internal/calibration"
	"equivocal/internal/ingest/facts"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// Kept counts what videos took over from those that they replaced.
type Kept struct {
	// Descriptions counts the videos that kept a camera, start, duration, footage, metadata or objects' sizes.
	Descriptions int
	// Rates and Sizes count the videos with boxes that kept their frame rate and size.
	Rates, Sizes int
	Facts        Carried
}

// Carried counts what became of the attributes and relationships that had been added.
type Carried = facts.Carried

// Notes has a line for each count that is not 0.
func (k Kept) Notes() (notes []string) {
	note := func(text string, count int, first string) {
		if first != "" {
			first = " (first: " + first + ")"
		}
		if count > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d%s", text, count, first))
		}
	}
	note("kept: videos' camera, start or other description, where the import gave none", k.Descriptions, "")
	note("kept: videos' frame rate", k.Rates, "")
	note("kept: videos' frame size", k.Sizes, "")
	note("kept: attributes and relationships that had been added", k.Facts.Kept, "")
	note("dropped: earlier facts of which the import says otherwise", k.Facts.Overruled, k.Facts.FirstOverruled)
	note("dropped: added facts whose objects, or some of whose frames, are gone", k.Facts.Lost, k.Facts.FirstLost)
	return notes
}

// inherit gives each video of a batch what the stored one of its name has, and it lacks.
func (i *Importer) inherit(batch []source) error {
	names := make([]string, len(batch))
	for n := range batch {
		names[n] = batch[n].video.Name
	}
	var rows []Video
	err := i.tx.Call(`select coalesce(jsonb_agg(v), '[]') from equivocal_internal.stored_videos($1, $2) v
		where imported_at <> $3`, []any{i.dataset, names, i.stamp}, &rows)
	if err != nil {
		return err
	}
	for n := range rows {
		replacing := &batch[slices.Index(names, rows[n].Name)]
		if err := segment.Check(replacing.video); err != nil {
			return err
		}
		video := *replacing.video // which is the caller's
		video.Objects, video.Relationships = slices.Clone(video.Objects), slices.Clone(video.Relationships)
		if err := i.inheritFrom(&rows[n], &video); err != nil {
			return err
		}
		replacing.video = &video
	}
	return nil
}

func (i *Importer) inheritFrom(row *Video, video *tracks.Video) error {
	kept, added := &i.summary.Kept, row.Additions()
	otherFile := mayBeAnother(row, video)
	old := &tracks.Video{}
	if otherFile || added.Facts != nil || added.Unknown {
		stored, err := i.storedTracks(row)
		if err != nil {
			return err
		}
		old = stored
	}
	if otherFile && !sameRecording(old, video) {
		return errOtherFile(row, video)
	}
	video.Source = cmp.Or(video.Source, row.Source)
	inheritFrame(video, row.Info(), kept)
	described := inheritDescription(&video.Info, row.Info())
	facts.Carry(old, video, &kept.Facts)
	sizes := calibration.Sizes(added.Sizes)
	if added.Unknown && sizes == nil {
		sizes = calibration.SizesOf(old)
	}
	if sized := sizes.Complete(video); sized || described {
		kept.Descriptions++
	}
	return nil
}

// storedTracks unpacks a video. Importing again is how damage is mended, so a damaged one comes without objects.
func (i *Importer) storedTracks(row *Video) (*tracks.Video, error) {
	var scenes, boxes [][]byte
	err := i.tx.Call(`select array_agg(scene), array_agg(boxes) from equivocal.segments
		where dataset = $1 and video = $2`, []any{i.dataset, row.Name}, &scenes, &boxes)
	if err != nil {
		return nil, err
	}
	video, damage := row.unpackAll(scenes, boxes)
	if damage != nil {
		i.summary.Kept.Facts.Lose(fmt.Sprintf("any in video %q: %v", row.Name, damage))
		return row.Unpack(nil)
	}
	return video, nil
}

func (v *Video) unpackAll(scenes, boxes [][]byte) (*tracks.Video, error) {
	if len(scenes) != v.SegmentCount {
		return nil, fmt.Errorf("it had %d of its %d segments", len(scenes), v.SegmentCount)
	}
	segments := make([]*scene.Segment, len(scenes))
	for n := range segments {
		opened, err := scene.Open(scenes[n], boxes[n])
		if err != nil {
			return nil, err
		}
		segments[n] = opened
	}
	return v.Unpack(segments)
}

// inheritFrame fills in the frame rate, and the size unless the boxes show that it has changed.
func inheritFrame(video *tracks.Video, old tracks.Info, kept *Kept) {
	counted := min(len(video.Objects), 1)
	if video.FPS == 0 && old.FPS != 0 {
		video.FPS, kept.Rates = old.FPS, kept.Rates+counted
	}
	if video.Width == 0 && video.Map == nil && old.Width != 0 && fits(video, old) {
		video.Width, video.Height, kept.Sizes = old.Width, old.Height, kept.Sizes+counted
	}
}

func fits(video *tracks.Video, frame tracks.Info) bool {
	outside := 0
	for _, o := range video.Objects {
		for k := range o.Frames {
			if o.X1[k] > float64(frame.Width) || o.Y1[k] > float64(frame.Height) {
				outside++
			}
		}
	}
	return 10*outside <= video.Boxes()
}

// inheritDescription fills in where and when a video was filmed, and reports whether it lacked any of that.
func inheritDescription(info *tracks.Info, old tracks.Info) (lacked bool) {
	was := *info
	inheritStart(info, old)
	info.Camera, info.Moving = cmp.Or(info.Camera, old.Camera), info.Moving || old.Moving
	if info.Duration = cmp.Or(info.Duration, old.Duration); info.Map == nil {
		info.Footage = cmp.Or(info.Footage, old.Footage)
	}
	info.Metadata = map[string]string{}
	maps.Copy(info.Metadata, old.Metadata)
	maps.Copy(info.Metadata, was.Metadata)
	return info.Camera != was.Camera || info.Moving != was.Moving || info.Footage != was.Footage ||
		info.Duration != was.Duration || info.Start.IsZero() != was.Start.IsZero() ||
		len(info.Metadata) != len(was.Metadata)
}

// inheritStart keeps each frame's time. StartFrame is both the frame of Start and the footage's first.
func inheritStart(info *tracks.Info, old tracks.Info) {
	timed, frame := *info, info.StartFrame
	if info.Start.IsZero() {
		timed = old
	}
	chosen := info.Footage != "" || info.Start.IsZero() && info.StartFrame > 1 // formats start at 0 or 1
	if !chosen && (old.Footage != "" || info.Start.IsZero() && (!old.Start.IsZero() || old.Duration > 0)) {
		frame = old.StartFrame
	}
	if info.Start, info.StartFrame = timed.Start, frame; !timed.Start.IsZero() && info.FPS > 0 {
		info.Start = walltime.After(timed.Start, int64(frame)-int64(timed.StartFrame), info.FPS)
	}
}
