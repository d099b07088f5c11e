package web

import (
	"cmp"
	"context"
	"slices"
	"time"

	"equivocal/client"
)

const (
	mostHours     = 7 * 24 * time.Hour // beyond which the chart is by day
	mostVideoBars = 60
)

// chart counts a query's events: over time where the videos have clocks, and else by video.
type chart struct {
	By      string // "hour", "day" or "video"
	Periods []client.Count
	Videos  []client.Tally // those with the most events, by name
	Omitted int            // other videos that have events
}

func (s *Server) count(ctx context.Context, q question) (c chart, err error) {
	c.By = "hour"
	c.Periods, err = s.asking.CountEvents(ctx, q.Dataset, q.Text, q.selection(), c.By)
	if err := unlessRefused(err); err != nil {
		return c, err
	}
	if len(c.Periods) == 0 || slices.ContainsFunc(c.Periods, func(p client.Count) bool { return p.Period == nil }) {
		return s.countByVideo(ctx, q)
	}
	if c.Periods[len(c.Periods)-1].Period.Sub(*c.Periods[0].Period) > mostHours {
		c.By = "day"
		c.Periods, err = s.asking.CountEvents(ctx, q.Dataset, q.Text, q.selection(), c.By)
	}
	return c, err
}

func (s *Server) countByVideo(ctx context.Context, q question) (chart, error) {
	videos, err := s.asking.CountEventsByVideo(ctx, q.Dataset, q.Text, q.selection())
	c := chart{By: "video", Omitted: max(0, len(videos)-mostVideoBars)}
	slices.SortStableFunc(videos, func(a, b client.Tally) int { return b.Count - a.Count })
	c.Videos = videos[:len(videos)-c.Omitted]
	slices.SortFunc(c.Videos, func(a, b client.Tally) int { return cmp.Compare(a.Name, b.Name) })
	return c, err
}
