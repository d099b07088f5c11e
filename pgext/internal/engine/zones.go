package engine

import (
	"encoding/json"
	"fmt"
	"slices"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/zone"
	"equivocal/pgext/internal/pgcall"
)

func init() {
	pgcall.Register("set_zones", setZones)
	pgcall.Register("set_zone", setShape("Polygon", "[%s]"))
	pgcall.Register("set_line", setShape("LineString", "%s"))
	pgcall.Register("drop_zone", dropZone)
	pgcall.Register("list_zones", listZones)
}

func setZones(c *pgcall.Call) error {
	var (
		name, anchor  string
		document      json.RawMessage
		camera, video *string
	)
	if err := c.Args(&name, &document, &anchor, &camera, &video); err != nil {
		return err
	}
	zones, err := zone.Parse(document, predicate.Anchor(anchor), newScope(camera, video))
	if err == nil {
		err = storeZones(c, name, zones)
	}
	if err != nil {
		return err
	}
	return c.Return(len(zones))
}

// setShape stores a list of points as a kind of geometry, whose coordinates nest it as the format says.
func setShape(kind, nesting string) pgcall.Handler {
	return func(c *pgcall.Call) error {
		var (
			name, zoneName, anchor string
			points                 json.RawMessage
			camera, video          *string
		)
		if err := c.Args(&name, &zoneName, &points, &anchor, &camera, &video); err != nil {
			return err
		}
		z, err := zone.New(zoneName, predicate.Anchor(anchor), zone.Geometry{Type: kind, Coordinates: fmt.Appendf(nil, nesting, points)})
		if err == nil {
			err = zone.Check(&z)
		}
		if err != nil {
			return err
		}
		return storeZones(c, name, []zone.Zone{{Zone: z, Scope: newScope(camera, video)}})
	}
}

func storeZones(c *pgcall.Call, name string, zones []zone.Zone) error {
	if err := awaitTurn(c, name, toChange); err != nil {
		return err
	}
	d, err := openDataset(c, name)
	if err != nil {
		return err
	}
	for _, z := range zones {
		if err := d.checkScope(z.Scope); err != nil {
			return err
		}
		if err := d.checkInFrame(fmt.Sprintf("zone %q", z.Name), slices.Concat(z.Paths...), z.Scope); err != nil {
			return err
		}
		geometry, err := zone.GeometryOf(&z.Zone)
		if err != nil {
			return err
		}
		if _, err := c.Exec(`insert into equivocal.zones values ($1, nullif($2, ''), nullif($3, ''), $4, $5, $6)
			on conflict (dataset, camera, video, lower(zone)) do update set zone = $4, anchor = $5, geometry = $6`,
			name, z.Camera, z.Video, z.Name, string(z.Anchor), geometry); err != nil {
			return err
		}
	}
	return nil
}

func dropZone(c *pgcall.Call) error {
	var name, zoneName string
	var camera, video *string
	if err := c.Args(&name, &zoneName, &camera, &video); err != nil {
		return err
	}
	if err := awaitTurn(c, name, toChange); err != nil {
		return err
	}
	scope := newScope(camera, video)
	dropped, err := c.Exec("delete from equivocal.zones where dataset = $1 and "+inScope+" and lower(zone) = lower($4)",
		name, scope.Camera, scope.Video, zoneName)
	if err != nil || dropped > 0 {
		return err
	}
	var owner zone.Scope
	if c.QueryRow("select coalesce(camera, ''), coalesce(video, '') from equivocal.zones where dataset = $1 and lower(zone) = lower($2) order by 1, 2",
		name, zoneName).Scan(&owner.Camera, &owner.Video) == nil {
		return fault.New(fault.Unknown, "%s has no zone %q of its own", scope, zoneName).WithHint("%s has one", owner)
	}
	return notFound(c, "zone", zoneName, "select distinct zone from equivocal.zones where dataset = $1 order by 1", name)
}

func listZones(c *pgcall.Call) error {
	var camera, video *string
	d, err := datasetFromArgs(c, &camera, &video)
	if err != nil {
		return err
	}
	scope := newScope(camera, video)
	if err := d.checkScope(scope); err != nil {
		return err
	}
	sql, args := "select * from equivocal.zones where dataset = $1 order by camera nulls first, video nulls first, lower(zone)", []any{d.name}
	if scope != (zone.Scope{}) {
		sql, args = `select distinct on (lower(zone)) * from equivocal.zones where dataset = $1 and (coalesce(camera, video) is null or video = $3
			or camera in ($2, (select v.camera collate "C" from equivocal.videos v where v.dataset = $1 and v.video = $3)))
			order by lower(zone), video, camera`, []any{d.name, scope.Camera, scope.Video}
	}
	for row, err := range c.Query(sql, args...) {
		var zoneName, anchor string
		var geometry json.RawMessage
		if err == nil {
			err = row.Scan(nil, &camera, &video, &zoneName, &anchor, &geometry)
		}
		if err == nil {
			err = c.Return(d.name, camera, video, zoneName, anchor, geometry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
