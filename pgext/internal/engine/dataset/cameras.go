package dataset

import (
	"encoding/json"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/pgext/internal/pgcall"
)

// cameraList says what filmed each of a dataset's videos, which their segments do not.
type cameraList struct {
	Cameras []camera             `json:"cameras"`
	Videos  *predicate.VideoList `json:"videos"` // indexes Cameras
}

type camera struct {
	Name   string `json:"name,omitempty"`
	Moving bool   `json:"moving,omitempty"`
}

func eachCamera(c *pgcall.Call, dataset string, visit func(video string, filmed camera) error) error {
	const sql = "select video, coalesce(camera, ''), moving from equivocal.videos where dataset = $1 order by video"
	for row := range c.Query(sql, dataset) {
		var video string
		var filmed camera
		if err := row.Scan(&video, &filmed.Name, &filmed.Moving); err != nil {
			return err
		}
		if err := visit(video, filmed); err != nil {
			return err
		}
	}
	return nil
}

// listCameras returns the text that check_cameras takes.
func (d *Dataset) listCameras() (string, error) {
	if d.cameras != "" {
		return d.cameras, nil
	}
	var list cameraList
	places, indexes := map[camera]int{}, map[string]int{}
	err := eachCamera(d.Call, d.Name, func(video string, filmed camera) error {
		if _, seen := places[filmed]; !seen {
			places[filmed], list.Cameras = len(places), append(list.Cameras, filmed)
		}
		indexes[video] = places[filmed]
		return nil
	})
	if err != nil {
		return "", err
	}
	list.Videos = &predicate.VideoList{Indexes: indexes}
	text, err := json.Marshal(list)
	d.cameras = string(text)
	return d.cameras, err
}

// CheckCameras is check_cameras. A video that the list lacks is left to segment_match, which refuses it if it is read.
func CheckCameras(c *pgcall.Call) error {
	var dataset, text string
	if err := c.Args(&dataset, &text); err != nil {
		return err
	}
	var list cameraList
	if err := json.Unmarshal([]byte(text), &list); err != nil || list.Videos == nil {
		return fault.New(fault.Malformed, "malformed list of cameras").
			WithHint("take it from the SQL that equivocal generates for a query")
	}
	err := eachCamera(c, dataset, func(video string, filmed camera) error {
		index, known := list.Videos.Indexes[video]
		if known && (index < 0 || index >= len(list.Cameras) || list.Cameras[index] != filmed) {
			return predicate.BoundWithout(video)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.Return(true)
}
