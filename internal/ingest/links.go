package ingest

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/tracks"
)

// Link says that a relationship holds among objects, named by their ids, over some frames.
type Link struct {
	Name    string
	Objects [3]string // subject first; those at the end may be ""
	Span    tracks.Span
	Line    int
}

// AddLinks adds relationships to a video, within the frames that all their objects span.
// It returns how many links it used.
func AddLinks(video *tracks.Video, links []Link, source *Source) (used int, err error) {
	index := source.Index(video)
	for _, link := range links {
		found, known := []tracks.Relationship{{Name: link.Name, Spans: []tracks.Span{link.Span}}}, true
		for _, id := range link.Objects {
			if id == "" {
				continue
			}
			objects, err := index.Find(id)
			if err != nil {
				return 0, source.At(link.Line, err)
			}
			found, known = withEach(video, found, objects), known && objects != nil
		}
		switch {
		case !known:
			source.Report().LeaveOut("relationships of objects that have no boxes", 1, source.Place(link.Line))
		case found == nil:
			source.Report().LeaveOut("relationships whose objects are the same, or not there together at the time",
				1, source.Place(link.Line))
		default:
			video.Relationships = append(video.Relationships, found...)
			used++
		}
	}
	mergeRelationships(video)
	return used, nil
}

// withEach adds to relationships of one span each further object that is there at the time.
func withEach(video *tracks.Video, relationships []tracks.Relationship, objects []int) (longer []tracks.Relationship) {
	for _, r := range relationships {
		for _, object := range objects {
			span := overlap(r.Spans[0], lifetime(&video.Objects[object]))
			if span.First <= span.Last && !slices.Contains(r.Objects, object) {
				longer = append(longer, tracks.Relationship{
					Name: r.Name, Objects: append(slices.Clip(r.Objects), object), Spans: []tracks.Span{span},
				})
			}
		}
	}
	return longer
}

// mergeRelationships leaves one relationship for each name and list of objects.
func mergeRelationships(video *tracks.Video) {
	compare := func(a, b tracks.Relationship) int {
		return cmp.Or(slices.Compare(a.Objects, b.Objects), strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	}
	slices.SortStableFunc(video.Relationships, compare)
	var merged []tracks.Relationship
	for _, r := range video.Relationships {
		if n := len(merged); n > 0 && compare(merged[n-1], r) == 0 {
			merged[n-1].Spans = append(merged[n-1].Spans, r.Spans...)
		} else {
			merged = append(merged, r)
		}
	}
	for i := range merged {
		merged[i].Spans = tracks.Union(merged[i].Spans)
	}
	video.Relationships = merged
}

func repeatsObject(r tracks.Relationship) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(r.Objects)))) < len(r.Objects)
}

// overlap ends before it starts if the spans share no frame.
func overlap(a, b tracks.Span) tracks.Span {
	return tracks.Span{First: max(a.First, b.First), Last: min(a.Last, b.Last)}
}

func lifetime(o *tracks.Object) tracks.Span {
	return tracks.Span{First: o.Frames[0], Last: o.Frames[len(o.Frames)-1]}
}

// AddState gives an object a value of an attribute over some frames, and reports whether it is there in any.
func AddState(o *tracks.Object, attribute tracks.Attribute, span tracks.Span) bool {
	if span = overlap(span, lifetime(o)); span.Last < span.First {
		return false
	}
	i := slices.IndexFunc(o.States, func(s tracks.State) bool {
		return tracks.SameName(s.Key, attribute.Key) && tracks.SameName(s.Value, attribute.Value)
	})
	if i < 0 {
		i, o.States = len(o.States), append(o.States, tracks.State{Attribute: attribute})
	}
	if spans := o.States[i].Spans; len(spans) == 0 || spans[len(spans)-1].First <= span.First {
		o.States[i].Spans = tracks.Extend(spans, span)
	} else {
		o.States[i].Spans = tracks.Union(spans, []tracks.Span{span})
	}
	return true
}
