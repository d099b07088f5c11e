package search

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe"
	"equivocal/internal/predicate"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/engine/dataset"
)

const lacksKey cache.Key[[]describe.Lack] = "lacks"

// lacksOf groups some videos, or all if videos is nil, by which of the names they lack.
func lacksOf(d *dataset.Dataset, sites *predicate.Sites, names []describe.Names, videos []string) (
	[]describe.Lack, error,
) {
	if len(names) == 0 {
		return nil, nil
	}
	all, err := lacksKey.For(names).LoadShared(d.Cache, func() ([]describe.Lack, error) {
		return readLacks(d, sites, names)
	})
	if err != nil {
		return nil, err
	}
	var lacks []describe.Lack
	wanted := dataset.Among(videos)
	for _, lack := range all {
		lack.Videos = slices.DeleteFunc(slices.Clone(lack.Videos), func(video string) bool { return !wanted(video) })
		if len(lack.Videos) > 0 {
			lacks = append(lacks, lack)
		}
	}
	return lacks, nil
}

func readLacks(d *dataset.Dataset, sites *predicate.Sites, names []describe.Names) (lacks []describe.Lack, err error) {
	paths := make([]string, len(names))
	for i := range names {
		paths[i] = factsPath(names[i])
	}
	groups := map[string]int{}
	for row := range d.Call.Query(`select video,
			array(select facts @@ path from unnest((select $2::text[]::jsonpath[])) path)
		from equivocal.videos where dataset = $1 and object_count > 0 order by video`, d.Name, paths) {
		var video string
		var has []bool
		if err := row.Scan(&video, &has); err != nil {
			return nil, err
		}
		drawn := func(name describe.Name) bool { return name.Zone && sites.Of(video).Zone(name.Key) != nil }
		var lacking []describe.Names
		for i := range names {
			has[i] = has[i] || slices.ContainsFunc(names[i], drawn)
			if !has[i] {
				lacking = append(lacking, names[i])
			}
		}
		if lacking == nil {
			continue
		}
		key := fmt.Sprint(has)
		if _, seen := groups[key]; !seen {
			groups[key], lacks = len(lacks), append(lacks, describe.Lack{Names: lacking})
		}
		lack := &lacks[groups[key]]
		lack.Videos = append(lack.Videos, video)
	}
	return lacks, nil
}

// factsPath is a jsonpath that tells whether videos.facts has any of the names.
func factsPath(names describe.Names) string {
	member := func(text string) string {
		quoted, _ := json.Marshal(text) // a string cannot fail
		return "." + string(quoted)
	}
	tests := []string{"true == false"}
	for _, name := range names {
		switch {
		case name.Zone:
		case name.Value == "":
			tests = append(tests, "exists($.*"+member(name.Key)+")")
		default:
			tests = append(tests, "exists($.*"+member(name.Key)+member(name.Value)+")")
		}
	}
	return strings.Join(tests, " || ")
}
