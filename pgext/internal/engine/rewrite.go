package engine

import (
	"slices"

	"equivocal/internal/parallel"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/store"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

const (
	joinedBoxes  = 250_000 // unpacked at a time
	joinedVideos = 1000
	bytesPerBox  = 64 // when unpacked, with room for a few numbers
)

// rewrite unpacks videos (all, if names is nil), lets change alter each, and
// stores them again, cut by their own rule unless options give another. Labels
// stay, as in an import. Change runs in the handler's goroutine and may run SQL.
func rewrite(c *pgcall.Call, name string, names []string, options store.Options, change func(*tracks.Video) error) (store.Summary, error) {
	return rewriteAs(openDataset, c, name, names, options, change)
}

func rewriteAs(open func(*pgcall.Call, string) (*dataset, error),
	c *pgcall.Call, name string, names []string, options store.Options, change func(*tracks.Video) error,
) (store.Summary, error) {
	if err := awaitTurn(c, name, toChange); err != nil {
		return store.Summary{}, err
	}
	importer, err := store.Begin(c.Context(), transaction{c}, name, options, c.Threads)
	if err != nil {
		return store.Summary{}, err
	}
	defer importer.Close()
	d, err := open(c, name) // as it is now that no one else can change it
	if err != nil {
		return store.Summary{}, err
	}
	d.shared = false // the version is about to go
	err = d.eachVideo(names, func(row *store.Video, video *tracks.Video) error {
		rule, err := row.Rule()
		if options.Segment != "" {
			rule, err = segment.ParseRule(options.Segment)
			rule.Growing = row.Growing
		}
		if err == nil {
			err = change(video)
		}
		if err == nil {
			err = importer.Add(video, rule)
		}
		return err
	})
	if err != nil {
		return store.Summary{}, err
	}
	return importer.Finish()
}

// eachVideo unpacks videos (all, if names is nil) with all of their Info, in order of name.
func (d *dataset) eachVideo(names []string, visit func(*store.Video, *tracks.Video) error) error {
	if err := d.checkVideos(names); err != nil {
		return err
	}
	var rows []store.Video
	var boxes int
	for row, err := range d.call.Query(`select to_jsonb(v) - 'facts' from equivocal.videos v
		where dataset = $1 and ($2 is null or video = any ($2)) order by video`, d.name, names) {
		var video store.Video
		if err == nil {
			err = row.Scan(&video)
		}
		if err != nil {
			return err
		}
		if video.Boxes > joinedBoxes && int64(video.Boxes)*bytesPerBox > d.call.Memory {
			return overMemory(d.call, "video %q", video.Name)
		}
		rows, boxes = append(rows, video), boxes+video.Boxes
		if boxes >= joinedBoxes || len(rows) == joinedVideos {
			if err := d.joinVideos(rows, visit); err != nil {
				return err
			}
			rows, boxes = nil, 0
		}
	}
	return d.joinVideos(rows, visit)
}

func (d *dataset) joinVideos(rows []store.Video, visit func(*store.Video, *tracks.Video) error) error {
	names := make([]string, len(rows))
	for i := range rows {
		names[i] = rows[i].Name
	}
	segments := make([][]*scene.Segment, len(rows))
	for batch, err := range d.scan(selection{videos: names, boxes: true, wholeVideos: true}) {
		if err != nil {
			return err
		}
		for i := range batch {
			at, _ := slices.BinarySearch(names, batch[i].video)
			segments[at] = append(segments[at], &batch[i].scene)
		}
	}
	videos := make([]*tracks.Video, len(rows))
	err := parallel.Each(d.call.Context(), d.call.Threads, len(rows), func(_, i int) (err error) {
		videos[i], err = rows[i].Unpack(segments[i])
		return err
	})
	for i := 0; i < len(rows) && err == nil; i++ {
		err = visit(&rows[i], videos[i])
	}
	return err
}
