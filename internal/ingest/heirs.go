package ingest

import (
	"slices"

	"equivocal/tracks"
)

// heirFrames is how many frames share a list of the objects that are seen in them.
const heirFrames = 128

// Heirs finds the objects of an earlier import among those of a later one, which may have other ids.
type Heirs struct {
	video  *tracks.Video
	byID   map[string]int
	byTime map[int32][]int // made when first needed
}

// NewHeirs looks among the objects of a video.
func NewHeirs(video *tracks.Video) *Heirs { return &Heirs{video: video, byID: video.ObjectsByID()} }

// Of returns the object that has an earlier one's boxes. Failing that it returns the one with its id,
// whose boxes may have been corrected, and failing that -1.
func (h *Heirs) Of(old *tracks.Object) int {
	heir, known := h.byID[old.ID]
	if !known || len(h.video.Objects[heir].Frames) == 0 {
		heir = -1
	} else if sharedBoxes(old, &h.video.Objects[heir]) > 0 {
		return heir
	}
	most := 0
	for _, i := range h.seenNear(old.Frames[len(old.Frames)/2]) {
		if shared := sharedBoxes(old, &h.video.Objects[i]); shared > most {
			heir, most = i, shared
		}
	}
	return heir
}

// Recognized counts the objects of an earlier import whose boxes some object has.
func (h *Heirs) Recognized(old *tracks.Video) (count int) {
	for i := range old.Objects {
		if heir := h.Of(&old.Objects[i]); heir >= 0 && sharedBoxes(&old.Objects[i], &h.video.Objects[heir]) > 0 {
			count++
		}
	}
	return count
}

func (h *Heirs) seenNear(frame int32) []int {
	if h.byTime == nil {
		h.byTime = map[int32][]int{}
		for i := range h.video.Objects {
			last := int32(-1)
			for _, frame := range h.video.Objects[i].Frames {
				if frame/heirFrames != last {
					last = frame / heirFrames
					h.byTime[last] = append(h.byTime[last], i)
				}
			}
		}
	}
	return h.byTime[frame/heirFrames]
}

// sharedBoxes counts the frames in which two objects coincide. It is 0 unless that is most in which both are seen.
func sharedBoxes(x, y *tracks.Object) int {
	both, shared := 0, 0
	k, _ := slices.BinarySearch(y.Frames, x.Frames[0])
	for i, frame := range x.Frames {
		for k < len(y.Frames) && y.Frames[k] < frame {
			k++
		}
		if k == len(y.Frames) || y.Frames[k] != frame {
			continue
		}
		if both++; (boxAt{x, i}).rect().coincides(boxAt{y, k}.rect()) {
			shared++
		}
	}
	if 2*shared <= both {
		return 0
	}
	return shared
}
