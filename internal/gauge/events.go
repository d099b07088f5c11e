package gauge

import (
	"equivocal/internal/match"
	"equivocal/tracks"
)

// EventOptions say what is wanted of each event.
type EventOptions struct {
	Division  Division
	Summaries []Summary
	Severity  bool
}

// NeedsBoxes reports whether more is wanted than the class of each event's first object.
func (o *EventOptions) NeedsBoxes() bool {
	return o.Division.ByZone || o.Division.ByDirection || o.Summaries != nil || o.Severity
}

// Detail is what the tracks tell of an event.
type Detail struct {
	Class    string    `json:",omitempty"` // of its first object, in lower case
	Parts    []Part    `json:",omitempty"` // if the options need boxes
	Severity *Severity `json:",omitempty"`
}

// Details describes some of the video's events.
func (g *Gauge) Details(events []match.Event, options *EventOptions) ([]Detail, error) {
	details := make([]Detail, len(events))
	var d *divider
	if options.NeedsBoxes() {
		d = g.newDivider(options.Division)
	}
	for i, e := range events {
		details[i].Class = g.Track(Subject(e)).Class
		if d == nil {
			continue
		}
		if err := d.describe(&details[i], e, options); err != nil {
			return nil, err
		}
	}
	return details, nil
}

func (d *divider) describe(detail *Detail, e match.Event, options *EventOptions) (err error) {
	detail.Parts, err = d.divide(Subject(e), e.Span)
	if err != nil {
		return err
	}
	for i := range detail.Parts {
		part := &detail.Parts[i]
		frames := part.Frames
		if frames == nil {
			frames = []tracks.Span{part.Span()}
		}
		part.Values, err = d.summarize(options.Summaries, e.Objects, frames...)
		if err != nil {
			return err
		}
	}
	if options.Severity {
		detail.Severity, err = d.Severity(e.Objects, e.Span)
	}
	return err
}

// Subject is the id of an event's first object, or "" if it has none.
func Subject(e match.Event) string {
	if len(e.Objects) == 0 {
		return ""
	}
	return e.Objects[0]
}
