package web

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"equivocal/client"
	"equivocal/fault"
)

const mostOfAVideo = 2000 // events of one query in a timeline

// eventsRequest says which of a query's events are wanted, in what order, and what of them.
type eventsRequest struct {
	question
	Verdict           string // "" is any
	Measures          []string
	SortBy            string
	Reverse, Severity bool
	Video             string // for all of its events at once
	From              string // the key of an event, whose page then takes the place of Offset
}

func (r eventsRequest) options() client.FindOptions {
	o := client.FindOptions{
		Selection: r.selection(), Verdicts: client.VerdictWords(), Measures: r.Measures,
		SortBy: r.SortBy, Reverse: r.Reverse, Severity: r.Severity,
	}
	if r.Verdict != "" {
		o.Verdicts = []string{r.Verdict}
	}
	return o
}

// keyedEvent has the text that stands for it in the page's address.
type keyedEvent struct {
	client.Event
	Key string
}

func keyOf(e client.Event) string {
	key := fmt.Sprintf("%s:%d-%d", e.Video, e.FirstFrame, e.LastFrame)
	for _, variable := range slices.Sorted(maps.Keys(e.Objects)) {
		key += ":" + e.Objects[variable]
	}
	return key
}

func keyed(page listing[client.Event]) listing[keyedEvent] {
	all := listing[keyedEvent]{More: page.More}
	for _, e := range page.Items {
		all.Items = append(all.Items, keyedEvent{e, keyOf(e)})
	}
	return all
}

type eventsPage struct {
	listing[keyedEvent]
	Offset   int
	Headings []string // of each event's Measured
}

func (s *Server) find(ctx context.Context, r eventsRequest) (page eventsPage, err error) {
	options := r.options()
	page.Headings, err = s.browsing.MeasureHeadings(ctx, r.Dataset, options.AllMeasures(), options.Selection)
	if err != nil {
		return page, err
	}
	if r.Video != "" {
		page.listing, err = s.eventsOfVideo(ctx, r.Dataset, r.Text, r.Video, options)
		return page, err
	}
	// The event that is asked for is mostly on the first page, and the others may be very many.
	options.Limit, page.Offset = r.limit(), r.Offset
	events, err := s.asking.FindWith(ctx, r.Dataset, r.Text, options)
	isAsked := func(e client.Event) bool { return keyOf(e) == r.From }
	if r.From != "" && len(events) == options.Limit && !slices.ContainsFunc(events[:pageLength], isAsked) {
		options.Limit = 0
		events, err = s.asking.FindWith(ctx, r.Dataset, r.Text, options)
		page.Offset = max(0, slices.IndexFunc(events, isAsked)) / pageLength * pageLength
	}
	page.listing = keyed(pageAt(events, page.Offset))
	return page, err
}

func (s *Server) eventsOfVideo(
	ctx context.Context, dataset, query, video string, options client.FindOptions,
) (listing[keyedEvent], error) {
	options.Videos, options.Limit = []string{video}, mostOfAVideo+1
	events, err := s.asking.FindWith(ctx, dataset, query, options)
	return keyed(listing[client.Event]{events[:min(len(events), mostOfAVideo)], len(events) > mostOfAVideo}), err
}

var downloadTypes = map[string]string{"csv": "text/csv; charset=utf-8", "json": "application/json"}

// linkRequest reads the request of a download, which a link carries as JSON.
func linkRequest[Request any](r *http.Request) (request Request, err error) {
	if err := json.Unmarshal([]byte(r.FormValue("request")), &request, json.RejectUnknownMembers(true)); err != nil {
		return request, fault.New(fault.Malformed, "cannot read the request: %v", err)
	}
	return request, nil
}

func attach(w http.ResponseWriter, contentType, name string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

func (s *Server) downloadEvents(w http.ResponseWriter, r *http.Request) error {
	format := r.FormValue("format")
	if downloadTypes[format] == "" {
		return fault.NotFound("format", format, []string{"csv", "json"})
	}
	request, err := linkRequest[eventsRequest](r)
	if err != nil {
		return err
	}
	options := request.options()
	events, findErr := s.asking.FindWith(r.Context(), request.Dataset, request.Text, options)
	headings, err := s.asking.MeasureHeadings(r.Context(), request.Dataset, options.AllMeasures(), options.Selection)
	if err := cmp.Or(findErr, err); err != nil {
		return err
	}
	attach(w, downloadTypes[format], request.Dataset+"-events."+format)
	if err := s.options.WriteEvents(w, format, events, headings); err != nil {
		panic(http.ErrAbortHandler) // so that the browser does not take part of the file for all of it
	}
	return nil
}
