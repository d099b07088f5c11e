package dataset

import (
	"errors"
	"fmt"

	"equivocal/fault"
	"equivocal/pgext/internal/pgcall"
)

// NotFound is that function, with the dataset's name as the statement's $1.
func (d *Dataset) NotFound(kind, name, sql string, args ...any) error {
	return NotFound(d.Call, kind, name, sql, append([]any{d.Name}, args...)...)
}

// NotFound reports an unknown name, with those that a statement lists.
func NotFound(c *pgcall.Call, kind, name, sql string, args ...any) error {
	const maxCompared = 100_000
	known, err := pgcall.Value[[]string](c, fmt.Sprintf("select array(%s limit %d)", sql, maxCompared), args...)
	if err != nil {
		return err
	}
	return fault.NotFound(kind, name, known)
}

// CheckVideos refuses the name of a video that the dataset does not have.
func (d *Dataset) CheckVideos(names []string) error { return d.checkNames("video", names) }

// CheckSegments refuses the name of a segment that the dataset does not have.
func (d *Dataset) CheckSegments(names []string) error { return d.checkNames("segment", names) }

func (d *Dataset) checkNames(kind string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	existing := fmt.Sprintf("select %[1]s from equivocal.%[1]ss where dataset = $1", kind)
	sql := fmt.Sprintf("select name from unnest($2) name where name not in (%s and %s = any ($2)) limit 1",
		existing, kind)
	missing, err := pgcall.Value[string](d.Call, sql, d.Name, names)
	if errors.Is(err, pgcall.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	return d.NotFound(kind, missing, existing+" order by video, first_frame")
}

// Segment opens one segment by its name, for any question.
func (d *Dataset) Segment(name string) (*Segment, error) {
	names := []string{name}
	if err := d.CheckSegments(names); err != nil {
		return nil, err
	}
	sites, err := d.Sites()
	if err != nil {
		return nil, err
	}
	found, err := d.Segments.Gather(Selection{Segments: names, Boxes: true, Passages: sites})
	if err != nil {
		return nil, err
	}
	return found[0], nil
}
