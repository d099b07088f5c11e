package manage

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/zone"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// SetZones is set_zones.
func SetZones(c *pgcall.Call) error {
	var (
		name, anchor  string
		document      json.RawMessage
		camera, video *string
	)
	if err := c.Args(&name, &document, &anchor, &camera, &video); err != nil {
		return err
	}
	zones, err := zone.Parse(document, predicate.Anchor(anchor), newScope(camera, video))
	if err != nil {
		return err
	}
	if err := storeZones(c, name, zones); err != nil {
		return err
	}
	return c.Return(len(zones))
}

// SetZone is set_zone.
func SetZone(c *pgcall.Call) error { return setShape(c, "Polygon", "[%s]") }

// SetLine is set_line.
func SetLine(c *pgcall.Call) error { return setShape(c, "LineString", "%s") }

// setShape stores a list of points as a kind of geometry, whose coordinates nest it as the format says.
func setShape(c *pgcall.Call, kind, nesting string) error {
	var (
		name, zoneName, anchor string
		points                 json.RawMessage
		camera, video          *string
	)
	if err := c.Args(&name, &zoneName, &points, &anchor, &camera, &video); err != nil {
		return err
	}
	drawn, err := readDrawnPoints(points)
	if err != nil {
		return err
	}
	geometry := zone.Geometry{Type: kind, Coordinates: fmt.Appendf(nil, nesting, drawn.Points)}
	z, err := zone.New(zoneName, predicate.Anchor(anchor), geometry)
	if err != nil {
		return err
	}
	if err := zone.Check(&z); err != nil {
		return err
	}
	return storeZones(c, name, []zone.Zone{{Zone: z, Scope: newScope(camera, video), Size: drawn.Size}})
}

func storeZones(c *pgcall.Call, name string, zones []zone.Zone) error {
	d, err := dataset.OpenLocked(c, name)
	if err != nil {
		return err
	}
	for _, z := range zones {
		if err := checkScope(d, z.Scope); err != nil {
			return err
		}
		size, err := drawnSize(d, z.Scope, z.Name, slices.Concat(z.Paths...), z.Size)
		if err != nil {
			return err
		}
		if z.Anchor == "" {
			z.Anchor, err = usualAnchor(d, z.Scope)
			if err != nil {
				return err
			}
		}
		geometry, err := zone.GeometryOf(&z.Zone)
		if err != nil {
			return err
		}
		_, err = c.Exec(`insert into equivocal.zones
			values ($1, nullif($2, ''), nullif($3, ''), $4, $5, $6, nullif($7, 0), nullif($8, 0))
			on conflict (dataset, camera, video, lower(zone))
			do update set (zone, anchor, geometry, width, height) = ($4, $5, $6, excluded.width, excluded.height)`,
			name, z.Camera, z.Video, z.Name, string(z.Anchor), geometry, size.Width, size.Height)
		if err != nil {
			return err
		}
	}
	return nil
}

// usualAnchor is the centre if all of a scope's videos are seen from straight above.
func usualAnchor(d *dataset.Dataset, scope zone.Scope) (predicate.Anchor, error) {
	// Of a video's calibrations, its own wins over its camera's, as in dataset.View.
	overhead, err := pgcall.Value[bool](d.Call, `select every(map is not null or not moving and (
			select c.points = '[]' from equivocal.calibrations c
			where c.dataset = $1 and (c.video = v.video or c.video is null and c.camera is not distinct from v.camera)
			order by c.video nulls last limit 1) is true) is true
		from equivocal.videos v where dataset = $1 and ($2 = '' or camera = $2) and ($3 = '' or video = $3)`,
		d.Name, scope.Camera, scope.Video)
	if overhead {
		return predicate.Centre, err
	}
	return predicate.Bottom, err
}

// DropZone is drop_zone.
func DropZone(c *pgcall.Call) error {
	var name, zoneName string
	var camera, video *string
	if err := c.Args(&name, &zoneName, &camera, &video); err != nil {
		return err
	}
	if err := dataset.Lock(c, name); err != nil {
		return err
	}
	scope := newScope(camera, video)
	dropped, err := c.Exec("delete from equivocal.zones where dataset = $1 and "+inScope+" and lower(zone) = lower($4)",
		name, scope.Camera, scope.Video, zoneName)
	if err != nil || dropped > 0 {
		return err
	}
	var owner zone.Scope
	err = c.QueryRow(`select coalesce(camera, ''), coalesce(video, '') from equivocal.zones
		where dataset = $1 and lower(zone) = lower($2) order by 1, 2`, name, zoneName).Scan(&owner.Camera, &owner.Video)
	if errors.Is(err, pgcall.ErrNoRows) {
		return dataset.NotFound(c, "zone", zoneName,
			"select distinct zone from equivocal.zones where dataset = $1 order by 1", name)
	}
	if err != nil {
		return err
	}
	return fault.New(fault.Unknown, "%s has no zone %q of its own", scope, zoneName).WithHint("%s has one", owner)
}

// ListZones is list_zones.
func ListZones(c *pgcall.Call) error {
	d, view, err := viewFromArgs(c)
	if err != nil {
		return err
	}
	if view == nil {
		return returnRows(c, `select * from equivocal.zones where dataset = $1
			order by camera nulls first, video nulls first, lower(zone)`, d.Name)
	}
	return returnRows(c, "select distinct on (lower(zone)) t.* from equivocal.zones"+ofScopes+
		"order by lower(zone), precedence", d.Name, view.ZoneScopes())
}
