package web

import (
	"context"

	"equivocal/client"
	"equivocal/internal/gauge"
	"equivocal/tracks"
)

// eventRequest names an event, or some frames around it.
type eventRequest struct {
	Dataset, Video string
	First, Last    int32
	Objects        map[string]string
}

type reviewRequest struct {
	eventRequest
	client.ReviewChange
	Text string
}

func (s *Server) review(ctx context.Context, r reviewRequest) (nothing, error) {
	ctx = context.WithoutCancel(ctx) // a reload must not lose it
	event := client.Event{Video: r.Video, FirstFrame: int(r.First), LastFrame: int(r.Last), Objects: r.Objects}
	return nothing{}, s.asking.Review(ctx, r.Dataset, r.Text, event, r.ReviewChange)
}

func (s *Server) countVerdicts(ctx context.Context, q question) (client.VerdictCounts, error) {
	return s.asking.CountVerdicts(ctx, q.Dataset, q.Text, q.selection())
}

type verdictsRequest struct {
	inTask
	Text string
}

func (s *Server) addVerdicts(ctx context.Context, r verdictsRequest) (int, error) {
	return s.asking.AddVerdicts(ctx, r.Dataset, r.Task, r.Text)
}

type measureRequest struct {
	eventRequest
	Measure string // with or without a statistic
}

// measured is a measure in the frames in which it is known.
type measured struct {
	Heading string
	Frames  []int
	Values  []*float64
}

func (s *Server) measure(ctx context.Context, r measureRequest) (m measured, err error) {
	_, text, _ := gauge.CutStatistic(r.Measure)
	in := client.Selection{Videos: []string{r.Video}}
	headings, err := s.browsing.MeasureHeadings(ctx, r.Dataset, []string{text}, in)
	if err != nil {
		return m, err
	}
	frames, err := s.browsing.MeasureFrames(ctx, r.Dataset, []string{text},
		client.FrameOptions{Selection: in, Objects: r.Objects, Frames: []tracks.Span{{First: r.First, Last: r.Last}}})
	m.Heading = headings[0]
	for _, frame := range frames {
		m.Frames, m.Values = append(m.Frames, frame.Frame), append(m.Values, frame.Measured[0])
	}
	return m, err
}
