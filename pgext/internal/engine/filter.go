package engine

import (
	"encoding/json"
	"maps"
	"slices"

	"equivocal/fault"
	"equivocal/pgext/internal/pgcall"
)

func init() { pgcall.Register("choose_videos", chooseVideos) }

func chooseVideos(c *pgcall.Call) error {
	var filter []byte
	d, err := datasetFromArgs(c, &filter)
	if err != nil {
		return err
	}
	videos, err := d.chooseVideos(nil, filter)
	if err == nil && videos == nil {
		err = c.QueryRow("select array(select video from equivocal.videos where dataset = $1 order by 1)", d.name).Scan(&videos)
	}
	if err != nil {
		return err
	}
	return c.Return(videos)
}

// videoFilter chooses videos, as {"camera": "north", "weather": ["rain", "snow"]} does: for
// each key, a video has one of the values. The keys are video, camera and those of the metadata.
type videoFilter map[string]alternatives

type alternatives []string

// chooseVideos reads the arguments videos and filter, either of which may be NULL.
// It lists the videos that pass both, or returns nil for all.
func (d *dataset) chooseVideos(names []string, document []byte) ([]string, error) {
	var filter videoFilter
	if document != nil && json.Unmarshal(document, &filter) != nil {
		return nil, fault.New(fault.Malformed, "cannot read the filter %.200s", document).
			WithHint(`write it as {"camera": "north", "weather": ["rain", "snow"]}`)
	}
	if err := d.checkVideos(names); err != nil || len(filter) == 0 {
		return names, err
	}
	videos, err := d.filter(filter)
	named := among(names)
	return slices.DeleteFunc(videos, func(video string) bool { return !named(video) }), err
}

// UnmarshalJSON takes a value or a list of them. A number or a boolean stands for its text.
func (a *alternatives) UnmarshalJSON(data []byte) error {
	var values []json.RawMessage
	if data[0] != '[' {
		values = []json.RawMessage{data}
	} else if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	for _, value := range values {
		text := string(value)
		if value[0] == '"' || value[0] == '{' || value[0] == '[' {
			if err := json.Unmarshal(value, &text); err != nil {
				return err
			}
		}
		*a = append(*a, text)
	}
	return nil
}

// filterValue is a video's value for the key $2.
const filterValue = "case $2 when 'video' then video when 'camera' then camera else metadata ->> $2 end"

// filter lists the videos that pass, in order, or returns nil for an empty filter, which all do.
// A key or value that no video has is refused, since a slip would otherwise look like a result.
func (d *dataset) filter(filter videoFilter) (videos []string, err error) {
	for i, key := range slices.Sorted(maps.Keys(filter)) {
		var passing, found []string
		if err := d.call.QueryRow(`select coalesce(array_agg(video order by video), '{}'), coalesce(array_agg(distinct value), '{}')
			from (select video, `+filterValue+` as value from equivocal.videos where dataset = $1) v where value = any ($3)`,
			d.name, key, []string(filter[key])).Scan(&passing, &found); err != nil {
			return nil, err
		}
		if len(found) < len(filter[key]) {
			if err := d.checkValues(key, filter[key], found); err != nil {
				return nil, err
			}
		}
		if i > 0 {
			earlier := among(videos)
			passing = slices.DeleteFunc(passing, func(video string) bool { return !earlier(video) })
		}
		videos = append([]string{}, passing...)
	}
	return videos, nil
}

func (d *dataset) checkValues(key string, values, found []string) error {
	isFound := among(append([]string{}, found...))
	missing := slices.IndexFunc(values, func(value string) bool { return !isFound(value) })
	if missing < 0 {
		return nil
	}
	keys := []string{"video", "camera"}
	var more []string
	if err := d.call.QueryRow("select array(select distinct jsonb_object_keys(metadata) from equivocal.videos where dataset = $1 order by 1)", d.name).Scan(&more); err != nil {
		return err
	}
	if keys = append(keys, more...); !slices.Contains(keys, key) {
		return fault.NotFound("metadata key", key, keys)
	}
	return notFound(d.call, key, values[missing],
		"select distinct "+filterValue+" from equivocal.videos where dataset = $1 and "+filterValue+" is not null order by 1", d.name, key)
}
