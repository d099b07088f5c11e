package report

import (
	"context"
	"slices"

	"equivocal/client"
)

// Site is videos that have the same zones: those of one camera, those of none, or one that has zones of its own.
type Site struct {
	Name   string
	Videos []client.Video // the first has boxes
}

// Sites sorts a dataset's videos into sites. It leaves out one that has no boxes.
func Sites(ctx context.Context, db *client.Client, dataset string) ([]Site, error) {
	videos, err := db.ListVideos(ctx, dataset)
	if err != nil {
		return nil, err
	}
	return sitesOf(ctx, db, dataset, videos)
}

// Selection chooses the site's videos.
func (s Site) Selection() client.Selection { return selectionOf(s.Videos) }

func sitesOf(ctx context.Context, db *client.Client, dataset string, videos []client.Video) ([]Site, error) {
	zones, err := db.Zones(ctx, dataset, client.Scope{})
	if err != nil {
		return nil, err
	}
	hasOwn := map[string]bool{}
	for _, z := range zones {
		hasOwn[z.Video] = true
	}
	var sites []Site
	places := map[string]int{}
	for _, v := range videos {
		name := "videos without a camera"
		if hasOwn[v.Name] || len(videos) == 1 {
			name = "video " + v.Name
		} else if v.Camera != "" {
			name = "camera " + v.Camera
		}
		if _, seen := places[name]; !seen {
			places[name], sites = len(sites), append(sites, Site{Name: name})
		}
		site := &sites[places[name]]
		site.Videos = append(site.Videos, v)
		if last := len(site.Videos) - 1; site.Videos[0].First == nil {
			site.Videos[0], site.Videos[last] = v, site.Videos[0]
		}
	}
	return slices.DeleteFunc(sites, func(s Site) bool { return s.Videos[0].First == nil }), nil
}

func chosenVideos(ctx context.Context, db *client.Client, dataset string, in client.Selection) ([]client.Video, error) {
	videos, err := db.ListVideos(ctx, dataset)
	if err != nil {
		return nil, err
	}
	var filters []client.Filter
	if len(in.Filter) > 0 {
		filters = append(filters, in.Filter)
	}
	if len(in.Videos) > 0 {
		filters = append(filters, client.Filter{"video": in.Videos})
	}
	for _, filter := range filters {
		names, err := db.ChooseVideos(ctx, dataset, filter)
		if err != nil {
			return nil, err
		}
		slices.Sort(names)
		videos = slices.DeleteFunc(videos, func(v client.Video) bool {
			_, chosen := slices.BinarySearch(names, v.Name)
			return !chosen
		})
	}
	return videos, nil
}

func selectionOf(videos []client.Video) (in client.Selection) {
	for _, v := range videos {
		in.Videos = append(in.Videos, v.Name)
	}
	return in
}

// Observed says how much footage some videos have, such as "2 h 5 min in 3 videos".
func Observed(videos []client.Video) string {
	hours, timed := hoursOf(videos)
	if !timed {
		return counted(len(videos), "video")
	}
	if len(videos) == 1 {
		return duration(3600 * hours)
	}
	return duration(3600*hours) + " in " + counted(len(videos), "video")
}

// hoursOf is false if a video lacks a frame rate.
func hoursOf(videos []client.Video) (hours float64, timed bool) {
	for i := range videos {
		start, end, ok := videos[i].Observed()
		if !ok {
			return 0, false
		}
		hours += end.Sub(start).Hours()
	}
	return hours, true
}
