package dataset

import (
	"sort"
	"unsafe"

	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/cache"
)

// Segment is one opened segment. It is shared between calls, and never changed.
type Segment struct {
	Scene       scene.Segment // held by value, so that a scan reads memory in order; and first, for SceneAt
	Name, Video string
	file        *cache.File // that it is read from, which stays mapped while this is held
	row         *segmentRow // or else this
}

type segmentRow struct{ scene, boxes []byte }

// bytes is the backend's own memory for the segment.
func (s *Segment) bytes() int64 {
	if s.row == nil {
		return segmentBytes
	}
	return segmentBytes + int64(2*(len(s.Name)+len(s.Video))+len(s.row.scene)+len(s.row.boxes))
}

// Batch is some segments, in order of video and time unless their Selection says otherwise.
type Batch []*Segment

// SceneAt does not read the segment, as the nil check of &b[i].Scene would, and so waits for no memory.
func (b Batch) SceneAt(i int) *scene.Segment { return (*scene.Segment)(unsafe.Pointer(b[i])) }

// Scenes points to the scene of each.
func (b Batch) Scenes() []*scene.Segment {
	scenes := make([]*scene.Segment, len(b))
	for i := range b {
		scenes[i] = b.SceneAt(i)
	}
	return scenes
}

// Video is the scenes of one video.
type Video struct {
	Name   string
	Scenes []*scene.Segment
	first  *Segment
}

// Roster keeps that of a long video in the shared copy, which each query would make again. It is nil for any other.
func (s *Segments) Roster(v Video) *match.Roster {
	const worthKeeping = 64 // segments
	if v.first.file == nil || len(v.Scenes) < worthKeeping {
		return nil
	}
	key, kept := cache.Key[*match.Roster]("roster").For(v.first.file.ID(), v.Name), s.cache.OfFolders()
	roster, ok := key.Get(kept)
	if !ok {
		roster = match.NewRoster(v.Scenes)
		key.Put(kept, roster, roster.Bytes())
	}
	return roster
}

// cutVideos appends as many of the first videos as there is room for, and returns the rest.
func (b Batch) cutVideos(videos []Video) ([]Video, Batch) {
	scenes, start := make([]*scene.Segment, 0, min(len(b), cap(videos))), 0
	for i := 0; i < len(b) && len(videos) < cap(videos); i++ {
		if scenes = append(scenes, &b[i].Scene); i+1 == len(b) || b[i+1].Video != b[i].Video {
			videos, start = append(videos, Video{b[i].Video, scenes[start : i+1 : i+1], b[start]}), i+1
		}
	}
	return videos, b[start:]
}

// ofVideos picks the segments of some videos, which are in order. Nil stands for all.
func (b Batch) ofVideos(videos []string) (picked Batch) {
	if videos == nil {
		return b
	}
	for _, video := range videos {
		b = b[sort.Search(len(b), func(i int) bool { return b[i].Video >= video }):]
		picked = append(picked, b[:sort.Search(len(b), func(i int) bool { return b[i].Video > video })]...)
	}
	return picked
}

// Selection says which segments a scan yields. The zero value is all of them.
type Selection struct {
	Videos      []string // if not nil, only the segments of these
	Segments    []string // if not nil, only these
	Boxes       bool     // with their boxes; those that are not masked always have them
	AnyOrder    bool     // spares a sort of those that are named
	WholeVideos bool     // never split a video between batches
	// Sheets, if not nil, lists those that segments are to have during the visit, if they are in the shared copy.
	Sheets func(all []*predicate.Sheet, sample *scene.Segment) []*predicate.Sheet
	// SheetMaker, if not nil, is the query of those sheets, and makes any that are missing.
	SheetMaker *match.Bound
	// Passages, if not nil, has the zones whose crossings, entries and exits may be asked of single segments.
	Passages *predicate.Sites
	// MayHold, if not nil, says whether videos with only some attribute values matter. Others may then be left out.
	MayHold func(has func(scene.Name) bool) bool
	// Forget, if not nil, lets a batch's memory be used again once it has been visited. It is called before that,
	// and must drop whatever points to those segments.
	Forget func()

	within videoRange
}

// Among tests for membership of names, where nil stands for every name.
func Among(names []string) func(string) bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return func(name string) bool { return names == nil || set[name] }
}
