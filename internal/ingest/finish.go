package ingest

import (
	"cmp"
	"slices"

	"equivocal/tracks"
)

// finish takes a video from its boxes to what is stored. It has a grid if those came with times in place of frames.
func (c *Collector) finish(video *tracks.Video, source *Source, timed *grid) error {
	described := source.videos[video.Name]
	if err := c.describe(video, source, timed); err != nil {
		return err
	}
	if err := c.toPixels(video, source); err != nil {
		return err
	}
	if err := source.checkShape(video); err != nil {
		return err
	}
	if err := runHooks(described.hooks, video); err != nil {
		return err
	}
	makeSteady, err := c.settleTime(video, timed)
	if err != nil {
		return err
	}
	if err := c.placeInWorld(video, source); err != nil {
		return err
	}
	// The additions speak of the frames as the files number them.
	if err := runHooks(slices.Concat(c.additions, makeSteady, []Hook{c.clean}), video); err != nil {
		return err
	}
	if video.Map != nil {
		finishMap(video)
	}
	if err := runHooks(c.options.Finish, video); err != nil {
		return err
	}
	return c.takeEgo(video)
}

// describe gives a video its name and its Info.
func (c *Collector) describe(video *tracks.Video, source *Source, timed *grid) error {
	video.Info = source.videos[video.Name].info
	if timed != nil {
		video.FPS = timed.fps
	}
	source.label(video)
	if err := runHooks(c.options.Prepare, video); err != nil {
		return err
	}
	if video.FPS = cmp.Or(c.options.FPS, video.FPS); timed != nil {
		video.FPS = timed.fps
	}
	if video.FPS == 0 && source.clock.name != "" && !c.options.Growing {
		c.rateFromClock(video, source.clock)
	}
	if c.options.Width != 0 {
		video.Width, video.Height = c.options.Width, c.options.Height
	}
	return nil
}

// settleTime gives a video its start and a steady rate. It returns what is left to do to the boxes for that rate.
func (c *Collector) settleTime(video *tracks.Video, timed *grid) ([]Hook, error) {
	if timed != nil {
		timed.align(video)
		stamps := takeStamps(video)
		fill := func(video *tracks.Video) error { return timed.fill(video, c) }
		return []Hook{fill}, c.startClock(video, stamps[:min(len(stamps), 1)])
	}
	stamps := takeStamps(video)
	uneven, err := c.steadyRate(video, stamps)
	if err != nil {
		return nil, err
	}
	if err := c.startClock(video, stamps); err != nil || uneven == nil {
		return nil, err
	}
	return []Hook{uneven.apply}, nil
}

func runHooks(hooks []Hook, video *tracks.Video) error {
	for _, hook := range hooks {
		if err := hook(video); err != nil {
			return err
		}
	}
	return nil
}
