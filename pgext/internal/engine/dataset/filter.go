package dataset

import (
	"encoding/json"
	"maps"
	"slices"

	"equivocal/fault"
	"equivocal/pgext/internal/pgcall"
)

// filter chooses videos, as {"camera": "north", "weather": ["rain", "snow"]} does: for
// each key, a video has one of the values. The keys are video, camera and those of the metadata.
type filter map[string]alternatives

type alternatives []string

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

// ChooseVideos reads the arguments videos and filter, either of which may be NULL.
// It lists the videos that pass both, or returns nil for all.
func (d *Dataset) ChooseVideos(names []string, document []byte) ([]string, error) {
	var wanted filter
	if document != nil && json.Unmarshal(document, &wanted) != nil {
		return nil, fault.New(fault.Malformed, "cannot read the filter %.200s", document).
			WithHint(`write it as {"camera": "north", "weather": ["rain", "snow"]}`)
	}
	if err := d.CheckVideos(names); err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		passing, err := d.videosWith(key, wanted[key])
		if err != nil {
			return nil, err
		}
		chosen := Among(names)
		names = slices.DeleteFunc(append([]string{}, passing...), func(video string) bool { return !chosen(video) })
	}
	return names, nil
}

// CheckCamera refuses a camera that no video has.
func (d *Dataset) CheckCamera(camera string) error {
	_, err := d.videosWith("camera", []string{camera})
	return err
}

// filterValue is a video's value for the key $2.
const filterValue = "case $2 when 'video' then video when 'camera' then camera else metadata ->> $2 end"

// videosWith lists, in order, the videos that have one of a key's values.
// A key or value that no video has is refused, since a slip would otherwise look like a result.
func (d *Dataset) videosWith(key string, values []string) (videos []string, err error) {
	var found []string
	err = d.Call.QueryRow(`select array_agg(video order by video), array_agg(distinct value)
		from (select video, `+filterValue+` as value from equivocal.videos where dataset = $1) v
		where value = any ($3)`, d.Name, key, values).Scan(&videos, &found)
	if err != nil {
		return nil, err
	}
	isFound := Among(append([]string{}, found...))
	for _, value := range values {
		if !isFound(value) {
			return nil, d.unknownValue(key, value)
		}
	}
	return videos, nil
}

func (d *Dataset) unknownValue(key, value string) error {
	metadata, err := pgcall.Value[[]string](d.Call, `select array(select distinct jsonb_object_keys(metadata)
		from equivocal.videos where dataset = $1 order by 1)`, d.Name)
	if err != nil {
		return err
	}
	if keys := append([]string{"video", "camera"}, metadata...); !slices.Contains(keys, key) {
		return fault.NotFound("metadata key", key, keys)
	}
	return d.NotFound(key, value, "select distinct "+filterValue+
		" from equivocal.videos where dataset = $1 and "+filterValue+" is not null order by 1", key)
}
