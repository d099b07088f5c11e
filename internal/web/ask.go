package web

import (
	"context"
	"errors"

	"equivocal/client"
	"equivocal/fault"
)

// question is a query or a sentence, and which of its results are wanted.
type question struct {
	Dataset, Text string
	Camera        string // "" is all
	Offset        int
}

func (q question) selection() client.Selection {
	if q.Camera == "" {
		return client.Selection{}
	}
	return client.Selection{Filter: client.Filter{"camera": {q.Camera}}}
}

// limit is how many results it takes to fill the page, and to tell whether there is another.
func (q question) limit() int { return max(0, q.Offset) + pageLength + 1 }

func pageAt[Item any](items []Item, offset int) listing[Item] {
	return pageOf(items[min(max(0, offset), len(items)):])
}

type found struct {
	listing[client.Hit]
	Notes []string
	Graph []client.Node
	Query string // the sentence as a query, if it can be one
}

func (s *Server) search(ctx context.Context, q question) (f found, err error) {
	hits, notes, err := s.asking.Search(ctx, q.Dataset, q.Text, client.SearchOptions{Top: q.limit(), Filter: q.selection().Filter})
	if f.listing, f.Notes = pageAt(hits, q.Offset), notes; err != nil || q.Offset > 0 {
		return f, err
	}
	if f.Graph, err = s.asking.Graph(ctx, q.Dataset, q.Text); err == nil {
		f.Query, err = s.asking.SentenceQuery(ctx, q.Dataset, q.Text)
	}
	return f, unlessRefused(err)
}

// unlessRefused drops the database's refusal of something that the page can do without.
func unlessRefused(err error) error {
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code != fault.Internal {
		return nil
	}
	return err
}

type explainRequest struct{ Dataset, Text, Segment string }

func (s *Server) explain(ctx context.Context, r explainRequest) ([]client.Check, error) {
	return s.browsing.ExplainSegment(ctx, r.Dataset, r.Text, r.Segment)
}

type savedRequest struct {
	Dataset, Name, Query, Description string
	Replace                           bool
}

func (s *Server) saveQuery(ctx context.Context, r savedRequest) (nothing, error) {
	return nothing{}, s.browsing.SaveQuery(ctx, r.Dataset, client.SavedQuery{Name: r.Name, Query: r.Query, Description: r.Description}, r.Replace)
}

func (s *Server) dropQuery(ctx context.Context, r savedRequest) (nothing, error) {
	return nothing{}, s.browsing.DropQuery(ctx, r.Dataset, r.Name)
}
