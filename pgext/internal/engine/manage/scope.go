package manage

import (
	"equivocal/fault"
	"equivocal/internal/zone"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// inScope is the condition on a table's camera and video, with the scope as $2 and $3.
const inScope = "coalesce(camera, '') = $2 and coalesce(video, '') = $3"

// newScope reads the arguments camera and video.
func newScope(camera, video *string) zone.Scope {
	return zone.Scope{Camera: pgcall.OrZero(camera), Video: pgcall.OrZero(video)}
}

// checkScope refuses a camera or video that the dataset does not have.
func checkScope(d *dataset.Dataset, scope zone.Scope) error {
	switch {
	case scope.Camera != "" && scope.Video != "":
		return fault.New(fault.BadValue, "give a camera or a video, not both")
	case scope.Video != "":
		return d.CheckVideos([]string{scope.Video})
	case scope.Camera != "":
		return d.CheckCamera(scope.Camera)
	}
	return nil
}

// viewFromArgs reads the arguments dataset, camera and video. The view is nil if they name neither of the last two.
func viewFromArgs(c *pgcall.Call) (*dataset.Dataset, *dataset.View, error) {
	var camera, video *string
	d, err := dataset.FromArgs(c, &camera, &video)
	if err != nil {
		return nil, nil, err
	}
	view := &dataset.View{Scope: newScope(camera, video)}
	if err := checkScope(d, view.Scope); err != nil || view.Scope == (zone.Scope{}) {
		return d, nil, err
	}
	if view.Video == "" {
		return d, view, nil
	}
	return d, view, c.QueryRow(
		"select coalesce(camera, ''), moving, map is not null from equivocal.videos where dataset = $1 and video = $2",
		d.Name, view.Video).Scan(&view.Camera, &view.Moving, &view.Map)
}

// ofScopes joins a table t to the scopes in $2, whose order is their precedence.
const ofScopes = ` t join jsonb_array_elements($2) with ordinality s (scope, precedence)
	on (t.camera, t.video) is not distinct from (scope ->> 'camera', scope ->> 'video') where dataset = $1 `

// returnRows gives the rows of a statement as the call's result.
func returnRows(c *pgcall.Call, sql string, args ...any) error {
	for row := range c.Query(sql, args...) {
		if err := c.ReturnRow(row); err != nil {
			return err
		}
	}
	return nil
}
