package table

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/frameset"
	"equivocal/internal/gauge"
	"equivocal/internal/predicate"
	"equivocal/internal/store"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/engine/find"
	"equivocal/pgext/internal/pgcall"
)

// frameTable is a call of measure_frames.
type frameTable struct {
	d         *dataset.Dataset
	videos    []string
	measures  []gauge.Measure
	variables []string
	series    map[string][]gauge.Series // by video; nil for all objects
}

// MeasureFrames is measure_frames. Its rows are too many for a shard's reply or the cache, so the segments come here.
func MeasureFrames(c *pgcall.Call) error {
	var texts, videos []string
	var query *string
	var filter, objects []byte
	var frames frameset.Multirange
	d, err := dataset.FromArgs(c, &texts, &query, &videos, &filter, &objects, &frames)
	if err != nil {
		return err
	}
	if len(texts) == 0 {
		return fault.New(fault.BadValue, "no measure was given").WithHint("give one such as Speed(a) in km/h")
	}
	t := frameTable{d: d}
	t.videos, err = d.ChooseVideos(videos, filter)
	if err != nil {
		return err
	}
	switch given := objects != nil || frames != nil; {
	case given && (query != nil || objects == nil || frames == nil || len(t.videos) != 1):
		err = fault.New(fault.BadValue, "objects and frames go together, with one video and no query")
	case given:
		err = t.bindToObjects(texts, objects, frameset.FromMultirange(frames))
	case query == nil:
		err = t.bind(texts, nil)
	default:
		err = t.bindToEvents(texts, *query)
	}
	if err != nil {
		return err
	}
	return t.returnRows()
}

func (t *frameTable) bind(texts, variables []string) error {
	catalog, err := t.d.Catalog(t.videos)
	if err != nil {
		return err
	}
	t.measures, t.variables, err = gauge.BindMeasures(texts, variables, catalog)
	if variables == nil && len(t.variables) > gauge.MaxFreeVariables {
		return fault.New(fault.OverLimit, "the measures name %d objects, too many to try all", len(t.variables)).
			WithHint("give a query that says which are meant")
	}
	return err
}

func (t *frameTable) bindToEvents(texts []string, query string) error {
	r, err := find.NewEventsRequest(t.d, query, t.videos, nil)
	if err != nil {
		return err
	}
	if err := t.bind(texts, r.Variables()); err != nil {
		return err
	}
	t.series = map[string][]gauge.Series{}
	return find.EachVideo(t.d, r, func(found find.VideoEvents) error {
		t.series[found.Video] = gauge.SeriesOfEvents(found.Events)
		return nil
	})
}

func (t *frameTable) bindToObjects(texts []string, objects []byte, frames frameset.Set) error {
	var ids map[string]string
	if json.Unmarshal(objects, &ids) != nil {
		return fault.New(fault.Malformed, "cannot read the objects %.200s", objects).
			WithHint(`write them as find does: {"a": "7", "b": "9"}`)
	}
	tracked, err := pgcall.Value[frameset.Multirange](t.d.Call, `select multirange(int4range(coalesce(first_frame, 0),
		coalesce(last_frame, 0), '[]')) from equivocal.videos where dataset = $1 and video = $2`, t.d.Name, t.videos[0])
	if err != nil {
		return err
	}
	series, variables := gauge.Series{Frames: frames.Intersect(frameset.FromMultirange(tracked))}, []string{}
	for _, variable := range slices.Sorted(maps.Keys(ids)) {
		variables, series.Objects = append(variables, variable), append(series.Objects, ids[variable])
	}
	t.series = map[string][]gauge.Series{t.videos[0]: {series}}
	return t.bind(texts, variables)
}

func (t *frameTable) returnRows() error {
	rows, err := t.d.VideoRows("true", t.videos, false)
	if err != nil {
		return err
	}
	g := gauge.New(t.d.Call.Context(), &predicate.Sites{})
	want := dataset.Selection{Videos: t.videos, Boxes: true}
	return t.d.Segments.ScanVideos(want, func(videos []dataset.Video) error {
		return dataset.YieldEach(videos, func(video dataset.Video) error {
			if rows[video.Name] == nil {
				return store.Unlisted(video.Name)
			}
			if t.series != nil && t.series[video.Name] == nil {
				return nil
			}
			if err := g.Open(video.Scenes); err != nil {
				return err
			}
			visit := func(s gauge.Series) error { return t.returnSeries(g, rows[video.Name], s) }
			if t.series == nil {
				return g.EachSeries(len(t.variables), visit)
			}
			return dataset.YieldEach(t.series[video.Name], visit)
		})
	})
}

func (t *frameTable) returnSeries(g *gauge.Gauge, video *store.Video, s gauge.Series) error {
	variables := pgcall.NewKeys(t.variables)
	return g.EachFrame(s, t.measures, func(frame int32, values []float64) error {
		row := t.d.Call.Cells()
		row.Text(video.Name)
		row.Int(frame)
		row.Float(gauge.ToThousandths(float64(frame-video.StartFrame) / video.FPS))
		row.Object(&variables, s.Objects)
		row.Floats(values)
		return row.End()
	})
}

// ReadMeasures is read_measures.
func ReadMeasures(c *pgcall.Call) error {
	var texts, videos []string
	var filter []byte
	d, err := dataset.FromArgs(c, &texts, &videos, &filter)
	if err != nil {
		return err
	}
	videos, err = d.ChooseVideos(videos, filter)
	if err != nil {
		return err
	}
	catalog, err := d.Catalog(videos)
	if err != nil {
		return err
	}
	for _, text := range texts {
		_, measure, _ := gauge.CutStatistic(text)
		bound, _, err := gauge.BindMeasures([]string{measure}, nil, catalog)
		if err != nil {
			return err
		}
		heading, unit := strings.TrimSpace(text), bound[0].Bound.Unit().Unit
		if unit != "" && strings.HasSuffix(heading, ")") {
			heading += " in " + unit
		}
		if err := c.Return(heading, pgcall.OrNull(unit)); err != nil {
			return err
		}
	}
	return nil
}
