package ingest

import (
	"slices"

	"equivocal/tracks"
)

// heirFrames is how many frames share a list of the objects that are seen in them.
const heirFrames = 128

// Heirs finds the objects of an earlier import among those of a later one, which may have other ids.
type Heirs struct{ old, now lookalikes }

// NewHeirs looks for the objects of one video among those of another.
func NewHeirs(old, now *tracks.Video) *Heirs {
	return &Heirs{lookalikes{video: old, byID: old.ObjectsByID()}, lookalikes{video: now, byID: now.ObjectsByID()}}
}

// Of returns the object that has an earlier one's boxes. Failing that it returns the one with its id, whose
// boxes may have been corrected, unless those are another earlier object's. Failing that it returns -1.
func (h *Heirs) Of(old *tracks.Object) int {
	if heir := h.now.find(old); heir >= 0 {
		return heir
	}
	heir, known := h.now.byID[old.ID]
	if !known || len(h.now.video.Objects[heir].Frames) == 0 || h.old.find(&h.now.video.Objects[heir]) >= 0 {
		return -1
	}
	return heir
}

// Recognized counts the objects of the earlier import whose boxes some object has.
func (h *Heirs) Recognized() (count int) {
	for i := range h.old.video.Objects {
		if h.now.find(&h.old.video.Objects[i]) >= 0 {
			count++
		}
	}
	return count
}

// lookalikes finds a video's objects by their boxes.
type lookalikes struct {
	video  *tracks.Video
	byID   map[string]int
	byTime map[int32][]int // made when first needed
}

// find returns the object that has another's boxes, or -1.
func (h *lookalikes) find(other *tracks.Object) int {
	if i, known := h.byID[other.ID]; known && sharedBoxes(other, &h.video.Objects[i]) > 0 {
		return i
	}
	found, most := -1, 0
	for _, i := range h.seenNear(other.Frames[len(other.Frames)/2]) {
		if shared := sharedBoxes(other, &h.video.Objects[i]); shared > most {
			found, most = i, shared
		}
	}
	return found
}

func (h *lookalikes) seenNear(frame int32) []int {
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
