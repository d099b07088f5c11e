package find

import (
	"slices"

	"equivocal/internal/match"
	"equivocal/internal/query"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// Explain is explain.
func Explain(c *pgcall.Call) error {
	var text, name string
	d, err := dataset.FromArgs(c, &text, &name)
	if err != nil {
		return err
	}
	segment, err := d.Segment(name)
	if err != nil {
		return err
	}
	bound, err := d.Bind(text, []string{segment.Video})
	if err != nil {
		return err
	}
	opened := &segment.Scene
	if bound.ReadsNeighbours() {
		video, err := d.Segments.Gather(dataset.Selection{Videos: []string{segment.Video}, Boxes: true, WholeVideos: true})
		if err != nil {
			return err
		}
		opened = &video[max(0, slices.IndexFunc(video, func(s *dataset.Segment) bool { return s.Name == name }))].Scene
	}
	written, err := query.Parse(bound.Query.Source) // the user's own names, not the resolved ones
	if err != nil {
		return err
	}
	steps := 0
	for i, form := range bound.Forms() {
		attempt, err := form.Matcher(func() bool { return c.Context().Err() != nil }).Explain(opened)
		if err != nil {
			return err
		}
		if err := returnDemands(c, form, written.Forms()[i], attempt, steps); err != nil {
			return err
		}
		steps += len(form.Query.Steps)
	}
	return nil
}

// returnDemands gives a row for each demand: true up to the one that failed, and NULL after it.
// The steps of a union are numbered on from those of its earlier forms.
func returnDemands(c *pgcall.Call, bound *match.Bound, written *query.Query, attempt match.Explanation, earlier int) error {
	tried := true
	for _, demand := range bound.Demands() {
		var holds *bool
		var objects map[string]string
		var first, last *int32
		if tried {
			tried = attempt.Failure == nil || *attempt.Failure != demand
			holds, objects = new(tried), map[string]string{}
			for _, variable := range bound.Speaks(demand) {
				if id := attempt.Objects[slices.Index(bound.Variables(), variable)]; id != "" {
					objects[variable] = id
				}
			}
			if demand.Step < len(attempt.Steps) {
				first, last = &attempt.Steps[demand.Step].First, &attempt.Steps[demand.Step].Last
			}
		}
		if err := c.Return(earlier+demand.Step+1, demand.Text(written), holds, objects, first, last); err != nil {
			return err
		}
	}
	return nil
}
