package dataset

import (
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

// Segment is one opened segment. It is shared between calls, and never changed.
type Segment struct {
	Name, Video string
	bytes       int64
	Scene       scene.Segment // held by value, so that a scan reads memory in order
}

// Batch is some segments, in order of video and time unless their Selection says otherwise.
type Batch []Segment

// Scenes points to the scene of each.
func (b Batch) Scenes() []*scene.Segment {
	scenes := make([]*scene.Segment, len(b))
	for i := range b {
		scenes[i] = &b[i].Scene
	}
	return scenes
}

// Video is the scenes of one video.
type Video struct {
	Name   string
	Scenes []*scene.Segment
}

// ByVideo groups the scenes.
func (b Batch) ByVideo() []Video {
	var videos []Video
	scenes, start := b.Scenes(), 0
	for i := range b {
		if i+1 == len(b) || b[i+1].Video != b[i].Video {
			videos, start = append(videos, Video{b[i].Video, scenes[start : i+1 : i+1]}), i+1
		}
	}
	return videos
}

func (b Batch) bytes() (total int64) {
	for i := range b {
		total += b[i].bytes
	}
	return total
}

func (b Batch) positions() map[string]int {
	positions := make(map[string]int, len(b))
	for i := range b {
		positions[b[i].Name] = i
	}
	return positions
}

// Selection says which segments a scan yields. The zero value is all of them.
type Selection struct {
	Videos      []string // if not nil, only the segments of these
	Segments    []string // if not nil, only these
	Boxes       bool     // with their boxes; those that are not masked always have them
	AnyOrder    bool     // spares a sort of those that are named
	WholeVideos bool     // never split a video between batches
	// Passages, if not nil, has the zones whose crossings, entries and exits may be asked of single segments.
	Passages *predicate.Sites
}

func (want Selection) isAll() bool { return want.Videos == nil && want.Segments == nil }

func (want Selection) pick(all Batch) Batch {
	if want.isAll() {
		return all
	}
	inVideos, inSegments := Among(want.Videos), Among(want.Segments)
	var picked Batch
	for i := range all {
		if inVideos(all[i].Video) && inSegments(all[i].Name) {
			picked = append(picked, all[i])
		}
	}
	return picked
}

// Among tests for membership of names, where nil stands for every name.
func Among(names []string) func(string) bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return func(name string) bool { return names == nil || set[name] }
}
