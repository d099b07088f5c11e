package web

import (
	"context"
	"net/http"
	"slices"

	"equivocal/internal/report"
)

// count is nil where a chart would have a single bar.
func (s *Server) count(ctx context.Context, q question) (*report.Chart, error) {
	charts, err := q.forReport().Counts(ctx, s.asking, 1)
	if len(charts) == 0 {
		return nil, err
	}
	return &charts[0], err
}

func (q question) forReport() report.Question {
	return report.Question{Dataset: q.Dataset, Query: q.Text, Selection: q.selection()}
}

type siteRequest struct {
	Dataset, Site string // "" is the first
	Arms          []string
}

type siteTables struct {
	report.SiteTables
	Sites                 []string
	Site, Video, Observed string
}

// tables is nil for a dataset without boxes.
func (s *Server) tables(ctx context.Context, r siteRequest) (*siteTables, error) {
	sites, err := report.Sites(ctx, s.asking, r.Dataset)
	if len(sites) == 0 {
		return nil, err
	}
	site := chosenSite(sites, r.Site)
	t := &siteTables{Site: site.Name, Video: site.Videos[0].Name, Observed: report.Observed(site.Videos)}
	for _, other := range sites {
		t.Sites = append(t.Sites, other.Name)
	}
	t.SiteTables, err = site.Tables(ctx, s.asking, r.Dataset, r.Arms)
	return t, err
}

func chosenSite(sites []report.Site, name string) report.Site {
	return sites[max(0, slices.IndexFunc(sites, func(s report.Site) bool { return s.Name == name }))]
}

type reportRequest struct {
	eventsRequest
	Task, Site string
	Arms       []string
}

func (s *Server) downloadReport(w http.ResponseWriter, r *http.Request) error {
	request, err := linkRequest[reportRequest](r)
	if err != nil {
		return err
	}
	options := report.Options{
		Question: request.forReport(), Task: request.Task, Arms: request.Arms,
		SortBy: request.SortBy, Reverse: request.Reverse, Measures: request.Measures, Top: report.UsualTop,
	}
	if request.Site != "" {
		sites, err := report.Sites(r.Context(), s.asking, request.Dataset)
		if err != nil {
			return err
		}
		if len(sites) > 1 {
			options.Selection = chosenSite(sites, request.Site).Selection()
		}
	}
	made, err := report.Make(r.Context(), s.asking, options)
	if err != nil {
		return err
	}
	attach(w, "text/html; charset=utf-8", request.Dataset+"-report.html")
	if err := made.Write(w); err != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}
