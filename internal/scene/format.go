// Package scene is the stored form of a segment: two packed values.
//
// The scene value is small and is read in place. It is a header and then, in
// order: a record per object, the facts (attributes and relationships) sorted by
// hash, their instances, the words of all masks, text, and the standard masks.
//
// The boxes value holds each object's columns, with enough frames of the
// neighbouring segments for motion to be the same as on the uncut video.
//
// Both are little-endian, as are all the machines that the extension is built for.
package scene

import (
	"math"
	"unsafe"
)

// Version is the format of both values.
const Version = 1

var (
	sceneMagic = [4]byte{'e', 'q', 's', Version}
	boxesMagic = [4]byte{'e', 'q', 'b', Version}
)

// Flags are facts about a segment and its video.
type Flags uint32

// The flags of a segment.
const (
	Masked    Flags = 1 << iota // the standard masks are stored
	HasEgo                      // the ego vehicle follows the last object
	HasGround                   // boxes carry positions in metres
	Moving                      // the camera is known to move
	CutBefore                   // the video starts before the segment
	CutAfter                    // the video goes on after it
	Unposed                     // positions in metres are relative to the moving camera
	Points                      // no box of the video has a size
	HasSizes                    // some objects have a length and a breadth in metres
	SmallMap                    // the video is a map of a few metres at most
)

type header struct {
	Magic                            [4]byte
	Flags                            Flags
	FPS                              float64
	Width, Height                    uint32
	Origin, Frames                   uint32
	Objects, Facts, Instances, Words uint32 // Objects includes ego
	TextBytes, VideoName             uint32
}

// maskRef locates a mask among the words.
type maskRef struct{ At, Lo, Len uint32 }

type objectRecord struct {
	Visible      maskRef
	ID           uint32 // offset of its text
	Starts, Ends uint32 // 1 if the track's true first, or last, frame is in this segment
}

// instance is a fact's truth for one tuple of objects.
type instance struct {
	Tuple  tuple
	Frames maskRef
	Text   uint32 // offset of its key and value as the user wrote them
}

// Smoothing is the number of frames on each side over which motion is measured: half a second.
func Smoothing(fps float64) int {
	if fps == 0 {
		return 8
	}
	return max(1, int(math.Round(fps/2)))
}

// LookBack is how many seconds into the past a predicate may see.
const LookBack = 3

// Context is how many frames before and after a frame a predicate may read.
// A segment's boxes include that much of its neighbours.
func Context(fps float64) (before, after int) {
	after = 2 * Smoothing(fps)
	return max(3*after, int(math.Ceil(LookBack*fps))), after
}

type record interface {
	header | objectRecord | Fact | instance | uint64 | uint32 | uint16 | uint8 | float32 | float64
}

// reader takes values off the front of a byte string. After running short it returns only empty values.
type reader struct {
	rest   []byte
	failed bool
}

// take views the next n records in place.
func take[T record](r *reader, n int) []T {
	var one T
	size := int(unsafe.Sizeof(one))
	if n < 0 || n > len(r.rest)/size {
		r.rest, r.failed = nil, true
	}
	if r.failed || n == 0 {
		return nil
	}
	view := unsafe.Slice((*T)(unsafe.Pointer(&r.rest[0])), n)
	r.rest = r.rest[n*size:]
	return view
}

func put[T record](out []byte, records ...T) []byte {
	if len(records) == 0 {
		return out
	}
	return append(out, unsafe.Slice((*byte)(unsafe.Pointer(&records[0])), len(records)*int(unsafe.Sizeof(records[0])))...)
}
