// Package find has the SQL functions that match a query, explain it or write it as SQL.
package find

import (
	"equivocal/internal/match"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// request is a query to match in some videos, or in all if Videos is nil.
type request struct {
	Bound  *match.Bound
	Videos []string
}

// requestFromArgs reads the arguments dataset, query, videos and filter, and then any others.
func requestFromArgs(c *pgcall.Call, others ...any) (*dataset.Dataset, request, error) {
	var (
		text   string
		videos []string
		filter []byte
	)
	d, err := dataset.FromArgs(c, append([]any{&text, &videos, &filter}, others...)...)
	if err != nil {
		return nil, request{}, err
	}
	d.Focus(videos)
	r, err := newRequest(d, text, videos, filter)
	return d, r, err
}

func newRequest(d *dataset.Dataset, text string, videos []string, filter []byte) (request, error) {
	videos, err := d.ChooseVideos(videos, filter)
	if err != nil {
		return request{}, err
	}
	bound, err := d.Bind(text, videos)
	return request{bound, videos}, err
}

// Variables names the query's, and is never nil.
func (r request) Variables() []string { return append([]string{}, r.Bound.Variables()...) }

func (r request) selection() dataset.Selection {
	want := dataset.Selection{
		Videos: r.Videos, Boxes: r.Bound.NeedsBoxes(),
		Passages: r.Bound.PassageSites(), WholeVideos: r.Bound.ReadsNeighbours(), MayHold: r.Bound.MayHold,
	}
	if r.Bound.ReadsEnvelopes() {
		want.Sheets, want.SheetMaker = r.Bound.AddSheets, r.Bound
	}
	return want
}

// ResultKey is that of a function's rows for the request.
func (r request) ResultKey(function, options string) cache.ResultKey {
	return cache.ResultKey{Function: function, Options: options, Bound: r.Bound.String(), Videos: r.Videos}
}
