package web

import (
	"cmp"
	"context"

	"equivocal/client"
)

const mostSavedRows = 12

type ethogramRequest struct {
	question
	Video string // "" is the first that has an event
}

// ethogram is what a timeline shows beside the events of its own query.
type ethogram struct {
	Videos  []client.Tally // that have those
	Video   client.Video
	Classes map[string]string // by id
	Others  []savedEvents
}

type savedEvents struct {
	listing[keyedEvent]
	Name      string
	Variables []string
}

// ethogram is nil if the query has no event.
func (s *Server) ethogram(ctx context.Context, r ethogramRequest) (*ethogram, error) {
	videos, err := s.asking.CountEventsByVideo(ctx, r.Dataset, r.Text, r.selection())
	if err != nil || len(videos) == 0 {
		return nil, err
	}
	video, err := s.browsing.Video(ctx, r.Dataset, cmp.Or(r.Video, videos[0].Name))
	if err != nil {
		return nil, err
	}
	e := &ethogram{Videos: videos, Classes: map[string]string{}}
	e.Video = client.Video{
		Name: video.Name, FPS: video.FPS, StartFrame: video.StartFrame, First: video.First, Last: video.Last,
	}
	in := client.Selection{Videos: []string{video.Name}}
	tracks, err := s.asking.ListTracks(ctx, r.Dataset, client.TrackOptions{Selection: in})
	if err := unlessRefused(err); err != nil {
		return nil, err
	}
	for _, track := range tracks {
		e.Classes[track.Object] = track.Class
	}
	e.Others, err = s.savedEvents(ctx, r.question, video.Name)
	return e, err
}

// savedEvents leaves out the query that was asked, and those that cannot be asked of the video.
func (s *Server) savedEvents(ctx context.Context, asked question, video string) (all []savedEvents, err error) {
	saved, err := s.browsing.SavedQueries(ctx, asked.Dataset)
	if err != nil {
		return nil, err
	}
	for _, q := range saved {
		if q.Name == asked.Text || q.Query == asked.Text || len(all) == mostSavedRows {
			continue
		}
		outline, err := s.outlineIn(ctx, asked.Dataset, q.Query, client.Filter{"video": {video}})
		if err := unlessRefused(err); err != nil {
			return nil, err
		}
		if outline == nil {
			continue
		}
		options := client.FindOptions{Verdicts: client.VerdictWords()}
		events, err := s.eventsOfVideo(ctx, asked.Dataset, q.Query, video, options)
		if err != nil {
			return nil, err
		}
		all = append(all, savedEvents{events, q.Name, outline.Variables})
	}
	return all, nil
}
