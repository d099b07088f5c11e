package web

import (
	"context"
	"errors"

	"equivocal/client"
)

const (
	pageLength      = 24  // segments or results
	attributeValues = 100 // of each attribute, for completion
	videoChoices    = 200
)

type inDataset struct{ Dataset string }

func (s *Server) datasets(ctx context.Context, _ nothing) ([]client.Dataset, error) {
	return s.browsing.Datasets(ctx)
}

func (s *Server) sizes(ctx context.Context, r inDataset) (client.Dataset, error) {
	return s.browsing.Dataset(ctx, r.Dataset)
}

// contents is what a dataset holds besides its segments.
type contents struct {
	Attributes []client.Attribute
	Cameras    []client.Tally
	Saved      []client.SavedQuery
	Zones      []client.Zone
}

func (s *Server) dataset(ctx context.Context, r inDataset) (c contents, err error) {
	if c.Saved, err = s.browsing.SavedQueries(ctx, r.Dataset); err != nil {
		return c, err
	}
	var errs [3]error
	c.Attributes, errs[0] = s.browsing.Attributes(ctx, r.Dataset, attributeValues)
	c.Cameras, errs[1] = s.browsing.Cameras(ctx, r.Dataset)
	c.Zones, errs[2] = s.browsing.Zones(ctx, r.Dataset, client.Scope{})
	return c, errors.Join(errs[:]...)
}

type listRequest struct {
	Dataset, Containing string
	After               client.Segment
}

// listing is one page of a list.
type listing[Item any] struct {
	Items []Item
	More  bool
}

// pageOf makes a page of items, which hold one too many if there are more.
func pageOf[Item any](items []Item) listing[Item] {
	return listing[Item]{items[:min(len(items), pageLength)], len(items) > pageLength}
}

func (s *Server) segments(ctx context.Context, r listRequest) (listing[client.Segment], error) {
	segments, err := s.browsing.ListSegments(ctx, r.Dataset, client.SegmentPage{Containing: r.Containing, After: r.After, Limit: pageLength + 1})
	return pageOf(segments), err
}

func (s *Server) videos(ctx context.Context, r listRequest) ([]string, error) {
	return s.browsing.FindVideos(ctx, r.Dataset, r.Containing, videoChoices)
}
